import { type Notice, noticesIn, saysLimitIsOver, wasScheduled } from '../../engine/host/notifications.ts';
import type { Event } from '../../engine/journal/events.ts';
import { budgetText, spentBudgets } from '../../engine/mission/schedule/budgets.ts';
import { cutShort } from '../../engine/mission/schedule/endings.ts';
import { limitLifted, limitMet, limitText } from '../../engine/mission/schedule/usage-limit.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { lines } from '../../engine/wording.ts';
import { tailOf } from '../../io/host/transcript.ts';
import type { Project } from '../../io/project.ts';
import { holderText } from '../../views/next-line.ts';
import { advance } from '../mission/advance.ts';
import { takeHeld } from '../mission/banners.ts';
import { update } from '../mission/transact.ts';
import { identify } from '../session/identity.ts';
import { tell } from '../session/tell.ts';
import type { HookCall } from './hook-call.ts';
import type { Reply } from './reply.ts';
import { awaitGates } from './slow-gate.ts';
import { limitBehind } from './usage-limit.ts';

const SCHEDULE_TAIL_BYTES = 32 * 1024 * 1024;

/** How the engine judged these leases, which may differ from what their agents said. */
export function newsOf(m: Mission, leases: string[]): string | undefined {
  const ended = m.runs
    .filter((run) => run.how && leases.includes(run.id))
    .map((run) => `The ${holderText(run)}: ${run.how}.`);
  const over = spentBudgets(m, Date.now()).filter(({ hard, key }) => !hard && key !== 'maxJevCalls');
  const blocked = m.runs.some((run) => run.how === 'blocked' && leases.includes(run.id));
  const notes = [
    blocked && 'If another worker would be blocked too, change the plan or ask with NEEDS HUMAN.',
    m.spoke && 'If the person asked for a pause or stopped the agent, just end your turn.',
  ];
  return (
    [...ended, ...over.map((budget) => `Past ${budgetText(budget)}.`), ...notes].filter(Boolean).join(' ') || undefined
  );
}

/** Undefined for a person's words. The host seldom says who wrote a prompt, and its own are no answer and ask for no pause. */
export function noticesOf({ transcript }: HookCall, prompt: string, source = 'user'): Notice[] | undefined {
  const notices = noticesIn(prompt);
  if (notices || (source !== 'user' && source !== 'sdk')) return notices ?? [];
  const mentions = tailOf(transcript, SCHEDULE_TAIL_BYTES, 0, `"prompt":${JSON.stringify(prompt)}`).lines;
  return wasScheduled(mentions, prompt) ? [] : undefined;
}

export async function onNotices(project: Project, notices: Notice[], call: HookCall, prompt: string): Promise<Reply> {
  const agents = notices.map(({ agent }) => agent);
  const verdicts = await awaitGates(project, (id) =>
    notices.some(({ agent, status }) => agent === id && status === 'failed'),
  );
  const limits = await Promise.all(
    notices.map(({ agent, status }) => (status === 'failed' ? limitBehind(call.transcript, agent) : undefined)),
  );
  const m = await update(project, (now) => {
    if (saysLimitIsOver(prompt)) return limitLifted(now);
    const events = notices.flatMap(({ agent, lease, status, tokens }, index): Event[] => {
      const run = now.runs.findLast((each) => each.agent === agent || each.id === lease);
      if (!run || !status) return [];
      const limit = limits[index];
      const failure = limit ? 'met a usage limit' : 'failed to run';
      const how = status === 'killed' ? 'was killed' : status === 'failed' ? failure : 'ended with no reply';
      const used: Event[] = tokens === undefined ? [] : [{ type: 'used', lease: run.id, usage: { tokens } }];
      const held = now.leases.filter(({ id }) => id === run.id);
      // The orchestrator's own TaskStop has ended the lease by now, so this kill was the person's.
      const spoke: Event[] =
        held.length && status === 'killed' && now.mode === 'interactive' ? [{ type: 'spoke' }] : [];
      return [...used, ...limitMet(now, limit, run.id), ...cutShort(held, how), ...spoke];
    });
    return now.awaited.some((agent) => agents.includes(agent)) ? [...events, { type: 'notified', agents }] : events;
  });
  const leases = m.runs.filter((run) => run.agent && agents.includes(run.agent)).map(({ id }) => id);
  return {
    context: tell(project, await advance(project, m), newsOf(m, leases)),
    banner: lines(
      verdicts,
      takeHeld(project, [...agents, m.owner]),
      limits.some(Boolean) && m.limit && `[MISSION] ${limitText(m.limit)}`,
    ),
  };
}

/**
 * Records a usage limit. The agent's lease is left for its notification or its tool result to end: until then the
 * Stop gate must know that the orchestrator has yet to hear of the failure.
 */
export async function onApiFailure(call: HookCall, error: string): Promise<undefined> {
  const identity = error === 'rate_limit' ? await identify(call) : undefined;
  if (
    !identity ||
    identity.guardState.damage ||
    identity.caller.kind === 'stranger' ||
    identity.caller.kind === 'orphan'
  )
    return;
  const limit = await limitBehind(call.transcript, call.agent);
  if (!limit) return;
  await update(identity.project, (m) => {
    if (!call.agent) return limitMet(m, limit);
    const run = m.runs.findLast(({ agent }) => agent === call.agent);
    return run ? limitMet(m, limit, run.id) : [];
  });
}
