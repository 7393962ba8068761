import { budgetText, spentBudgets } from '../engine/mission/budgets.ts';
import { cutShort } from '../engine/mission/endings.ts';
import type { Event } from '../engine/mission/events.ts';
import type { Mission } from '../engine/mission/mission.ts';
import type { Notice } from '../engine/mission/notifications.ts';
import type { Site } from '../io/site.ts';
import { holderText } from '../views/next-line.ts';
import { advance } from './advance.ts';
import { takeHeld } from './banners.ts';
import type { HookCall } from './hook-call.ts';
import type { Reply } from './reply.ts';
import { seatOf } from './seat.ts';
import { tell } from './tell.ts';
import { update } from './transact.ts';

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

export async function onNotices(site: Site, notices: Notice[]): Promise<Reply> {
  const agents = notices.map(({ agent }) => agent);
  const m = await update(site, (now) => {
    const events = notices.flatMap(({ agent, lease, status, tokens }): Event[] => {
      const run = now.runs.findLast((each) => each.agent === agent || each.id === lease);
      if (!run || !status) return [];
      const how = status === 'killed' ? 'was killed' : status === 'failed' ? 'failed to run' : 'ended with no reply';
      const used: Event[] = tokens === undefined ? [] : [{ type: 'used', lease: run.id, usage: { tokens } }];
      const held = now.leases.filter(({ id }) => id === run.id);
      // The orchestrator's own TaskStop has ended the lease by now, so this kill was the person's.
      const spoke: Event[] =
        held.length && status === 'killed' && now.mode === 'interactive' ? [{ type: 'spoke' }] : [];
      return [...used, ...cutShort(held, how), ...spoke];
    });
    return now.awaited.some((agent) => agents.includes(agent)) ? [...events, { type: 'notified', agents }] : events;
  });
  const leases = m.runs.filter((run) => run.agent && agents.includes(run.agent)).map(({ id }) => id);
  return {
    context: tell(site, await advance(site, m), newsOf(m, leases)),
    banner: takeHeld(site, [...agents, m.owner]),
  };
}

/** An API error ends an agent with no SubagentStop. */
export async function onApiFailure(call: HookCall, error: string): Promise<undefined> {
  // A direct run's agent has no id, and keeps its lease: the runner resumes it.
  const seat = call.agent ? await seatOf(call) : undefined;
  if (seat?.caller.kind !== 'holder') return;
  const { id } = seat.caller.holder;
  await update(seat.site, (m) =>
    cutShort(
      m.leases.filter((lease) => lease.id === id),
      `ended on an API error (${error})`,
    ),
  );
}
