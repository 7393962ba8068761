import type { Notice } from '../../engine/host/notifications.ts';
import type { Event } from '../../engine/journal/events.ts';
import type { Interruption } from '../../engine/journal/run-outcome.ts';
import { cutShort } from '../../engine/mission/schedule/endings.ts';
import { limitMet } from '../../engine/mission/schedule/usage-limit.ts';
import { leaseOf } from '../../engine/mission/state/agents.ts';
import { modeOf } from '../../engine/mission/state/lifecycle.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import type { UsageLimit } from '../../engine/mission/state/spending.ts';
import type { Ports } from '../ports.ts';
import { advance } from './advance.ts';
import { update } from './transact.ts';

// What the host says of an agent, apart from the handoff gate.

/** The result of the tool call that dispatched it. A background agent's comes as it starts. */
export type AgentResult = {
  background: boolean;
  agent?: string;
  model?: string;
  tokens?: number;
  /** What ended it, if it is in the foreground and passed no gate. */
  interruption: Interruption;
};

export async function recordAgentResult(ports: Ports, id: string, result: AgentResult): Promise<Mission> {
  const { background, agent, model, tokens } = result;
  const m = await update(ports, (now) => {
    const lease = leaseOf(now, id);
    const events: Event[] = [];
    if (lease && agent) events.push({ type: 'bound', lease: id, agent, background });
    if (model) events.push({ type: 'used', lease: id, usage: { model, tokens } });
    return lease && !background ? [...events, ...cutShort([lease], result.interruption)] : events;
  });
  return background ? m : advance(ports, m);
}

/** Gives undefined for an agent that is not the mission's. */
export async function recordKill(ports: Ports, agent: string): Promise<{ m: Mission; lease: string } | undefined> {
  const isIts = (each: { agent?: string }): boolean => each.agent === agent;
  const m = await update(ports, (now) => cutShort(now.agents.leases.filter(isIts), 'killed'));
  const run = m.agents.runs.findLast(isIts);
  return run && { m: await advance(ports, m), lease: run.id };
}

/** The notifications of background agents that have ended, each with the usage limit that stopped it, if one did. */
export function recordNotices(ports: Ports, notices: (Notice & { limit?: UsageLimit })[]): Promise<Mission> {
  const agents = notices.map(({ agent }) => agent);
  return update(ports, (m) => {
    const events = notices.flatMap(({ agent, lease, status, tokens, limit }): Event[] => {
      const run = m.agents.runs.findLast((each) => each.agent === agent || each.id === lease);
      if (!run || !status) return [];
      const failure = limit ? 'usage-limit' : 'failed-to-run';
      const interruption = status === 'killed' ? 'killed' : status === 'failed' ? failure : 'no-reply';
      const used: Event[] = tokens === undefined ? [] : [{ type: 'used', lease: run.id, usage: { tokens } }];
      const held = m.agents.leases.filter(({ id }) => id === run.id);
      // The orchestrator's own TaskStop has ended the lease by now, so this kill was the person's.
      const spoke: Event[] =
        held.length && status === 'killed' && modeOf(m) === 'interactive'
          ? [run.byEngine ? { type: 'turn-ended', paused: true, held: true } : { type: 'spoke', held: true }]
          : [];
      return [...used, ...limitMet(m, limit, run.id), ...cutShort(held, interruption), ...spoke];
    });
    const wasAwaited = m.agents.awaited.some((agent) => agents.includes(agent));
    return wasAwaited ? [...events, { type: 'notified', agents }] : events;
  });
}
