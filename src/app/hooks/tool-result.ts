import { roleOfType } from '../../engine/host/agent-type.ts';
import { runOf } from '../../engine/mission/state/agents.ts';
import type { Project } from '../../io/project.ts';
import { newsOf } from '../../views/outcomes.ts';
import { recordAgentResult, recordKill } from '../mission/agent-news.ts';
import { portsOf } from '../real-ports.ts';
import type { Reply } from '../reply.ts';
import { identifyMember } from '../session/identity.ts';
import { tell, told } from '../session/tell.ts';
import type { ToolResult } from './hook-call.ts';
import { hookFailed, withholdFrom } from './withhold.ts';

/** Secrets are withheld even if the mission's records or the screening fail. */
async function onContent(call: ToolResult): Promise<Reply> {
  const screened = await identifyMember(call)
    .then(async (identity) => identity && (await import('./screen.ts')).screenContent(identity.project, call))
    .catch(hookFailed);
  return { ...screened, ...withholdFrom(call, call.response) };
}

export async function onToolResult(call: ToolResult): Promise<Reply | undefined> {
  if (call.tool === 'Read' || call.tool === 'WebFetch') return call.failed ? undefined : onContent(call);
  const identity = await identifyMember(call);
  if (!identity) return undefined;
  const { project, caller } = identity;
  const { tool, input, failed } = call;
  if (tool === 'Agent' || tool === 'Task')
    return caller.kind === 'orchestrator' && roleOfType(String(input.subagent_type))
      ? onAgentResult(project, call)
      : undefined;
  if (failed) return undefined;
  if (tool === 'TaskStop') return onKill(project, String(input.task_id));
  return caller.kind === 'orchestrator' ? (await import('./plan-write.ts')).onPlanWritten(project, call) : undefined;
}

async function onAgentResult(project: Project, { id, failed, agentResult }: ToolResult): Promise<Reply | undefined> {
  const { status, agentId: agent, resolvedModel: model, totalTokens: tokens, turnLimit } = agentResult;
  const background = status === 'async_launched';
  const interruption = failed ? 'failed-to-run' : turnLimit ? 'turn-limit' : 'no-reply';
  const m = await recordAgentResult(portsOf(project), id, { background, agent, model, tokens, interruption });
  if (runOf(m, id)?.byEngine) return undefined;
  if (!background) return { context: tell(project, m, newsOf(m, [id], Date.now())) };
  told(project, m);
  // Not `nextStep`: other dispatches of the same message may not have their leases yet, and would be offered twice.
  return { context: '[MISSION] Next: end your turn. The agent’s result will wake you.' };
}

async function onKill(project: Project, agent: string): Promise<Reply | undefined> {
  const killed = await recordKill(portsOf(project), agent);
  return killed && { context: tell(project, killed.m, newsOf(killed.m, [killed.lease], Date.now())) };
}
