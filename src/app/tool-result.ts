import { roleOfType } from '../engine/mission/agent-type.ts';
import { cutShort } from '../engine/mission/endings.ts';
import type { Event } from '../engine/mission/events.ts';
import { leaseOf } from '../engine/mission/mission.ts';
import type { Site } from '../io/site.ts';
import { advance } from './advance.ts';
import type { ToolCall } from './hook-call.ts';
import type { Reply } from './reply.ts';
import { newsOf } from './returns.ts';
import { type Seat, seatOf } from './seat.ts';
import { tell, told } from './tell.ts';
import { update } from './transact.ts';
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
async function soundSeatOf(call: ToolResult): Promise<Seat | undefined> {
  const seat = await seatOf(call);
  return seat?.watch.damage || seat?.caller.kind === 'stranger' || seat?.caller.kind === 'orphan' ? undefined : seat;
}

/** Secrets are withheld even if the mission's records or the screening fail. */
async function onContent(call: ToolResult): Promise<Reply> {
  const screened = await soundSeatOf(call)
    .then(async (seat) => seat && (await import('./screen.ts')).screenContent(seat.site, call))
    .catch((error: Error): Reply => ({ banner: `[MISSION] A hook failed: ${error.message}` }));
  return { ...screened, ...withholdFrom(call, call.response) };
}

export async function onToolResult(call: ToolResult): Promise<Reply | undefined> {
  if (call.tool === 'Read' || call.tool === 'WebFetch') return call.failed ? undefined : onContent(call);
  const seat = await soundSeatOf(call);
  if (!seat) return undefined;
  const { site, caller } = seat;
  const { tool, input, failed } = call;
  if (tool === 'Agent' || tool === 'Task')
    return caller.kind === 'orchestrator' && roleOfType(String(input.subagent_type))
      ? onAgentResult(site, call)
      : undefined;
  if (failed) return undefined;
  if (tool === 'TaskStop') return onKill(site, String(input.task_id));
  return caller.kind === 'orchestrator' ? (await import('./propose.ts')).onPlanWritten(site, call) : undefined;
}

async function onAgentResult(site: Site, { id, failed, agentResult }: ToolResult): Promise<Reply> {
  const { status, agentId: agent, resolvedModel: model, totalTokens: tokens, turnLimit } = agentResult;
  const background = status === 'async_launched';
  const m = await update(site, (now) => {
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
  if (!background) return { context: tell(site, await advance(site, m), newsOf(m, [id])) };
  told(site, m);
  // Not `nextStep`: other dispatches of the same message may not have their leases yet, and would be offered twice.
  return { context: '[MISSION] Next: end your turn. The agent’s result will wake you.' };
}

async function onKill(site: Site, agent: string): Promise<Reply | undefined> {
  const m = await update(site, (now) =>
    cutShort(
      now.leases.filter((lease) => lease.agent === agent),
      'was killed',
    ),
  );
  const run = m.runs.findLast((each) => each.agent === agent);
  return run && { context: tell(site, await advance(site, m), newsOf(m, [run.id])) };
}
