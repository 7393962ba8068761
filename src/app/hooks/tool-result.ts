import { roleOfType } from '../../engine/host/agent-type.ts';
import type { Event } from '../../engine/journal/events.ts';
import { cutShort } from '../../engine/mission/schedule/endings.ts';
import { leaseOf } from '../../engine/mission/state/mission.ts';
import type { Project } from '../../io/project.ts';
import { advance } from '../mission/advance.ts';
import { update } from '../mission/transact.ts';
import { type Identity, identify } from '../session/identity.ts';
import { tell, told } from '../session/tell.ts';
import type { ToolCall } from './hook-call.ts';
import { newsOf } from './notifications.ts';
import type { Reply } from './reply.ts';
import { withholdFrom } from './withhold.ts';

export type AgentResult = {
  status?: string;
  agentId?: string;
  resolvedModel?: string;
  totalTokens?: number;
  turnLimit?: unknown;
};
export type ToolResult = ToolCall & { failed: boolean; response: unknown; agentResult: AgentResult };

/** The caller's place in a mission that can take events. */
async function identifyMember(call: ToolResult): Promise<Identity | undefined> {
  const identity = await identify(call);
  return identity?.guardState.damage || identity?.caller.kind === 'stranger' || identity?.caller.kind === 'orphan'
    ? undefined
    : identity;
}

/** Secrets are withheld even if the mission's records or the screening fail. */
async function onContent(call: ToolResult): Promise<Reply> {
  const screened = await identifyMember(call)
    .then(async (identity) => identity && (await import('./screen.ts')).screenContent(identity.project, call))
    .catch((error: Error): Reply => ({ banner: `[MISSION] A hook failed: ${error.message}` }));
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

async function onAgentResult(project: Project, { id, failed, agentResult }: ToolResult): Promise<Reply> {
  const { status, agentId: agent, resolvedModel: model, totalTokens: tokens, turnLimit } = agentResult;
  const background = status === 'async_launched';
  const m = await update(project, (now) => {
    const lease = leaseOf(now, id);
    const events: Event[] = [];
    if (lease && agent) events.push({ type: 'bound', lease: id, agent, background });
    if (model) events.push({ type: 'used', lease: id, usage: { model, ...(tokens === undefined ? {} : { tokens }) } });
    if (lease && !background)
      events.push(
        ...cutShort([lease], failed ? 'failed to run' : turnLimit ? 'reached its turn limit' : 'ended with no reply'),
      );
    return events;
  });
  if (!background) return { context: tell(project, await advance(project, m), newsOf(m, [id])) };
  told(project, m);
  // Not `nextStep`: other dispatches of the same message may not have their leases yet, and would be offered twice.
  return { context: '[MISSION] Next: end your turn. The agent’s result will wake you.' };
}

async function onKill(project: Project, agent: string): Promise<Reply | undefined> {
  const m = await update(project, (now) =>
    cutShort(
      now.leases.filter((lease) => lease.agent === agent),
      'was killed',
    ),
  );
  const run = m.runs.findLast((each) => each.agent === agent);
  return run && { context: tell(project, await advance(project, m), newsOf(m, [run.id])) };
}
