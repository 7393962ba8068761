import type { Event } from '../../journal/events.ts';
import type { Run } from '../state/agents.ts';
import { hasQuestion } from '../state/conversation.ts';
import { featuresOf } from '../state/feature.ts';
import { modeOf } from '../state/lifecycle.ts';
import type { Mission } from '../state/mission.ts';
import type { Offer } from './eligibility.ts';

// When the engine starts agents in the orchestrator's session, and when it leaves that to someone else.

const FAILURES_IN_A_ROW = 3;

export const engineDispatches = (m: Mission): boolean =>
  m.dispatching.mods && !m.dispatching.refusal && m.settings.dispatch === 'engine' && modeOf(m) !== 'direct';

/** The person has the word, or the orchestrator has yet to hear from an agent of its own. */
export function engineMustWait({ conversation, agents, dispatching }: Mission): boolean {
  const { paused, held, spoke } = conversation;
  const expects = dispatching.resultDue || agents.awaited.length > 0 || agents.leases.some(({ byEngine }) => !byEngine);
  return paused || held || spoke === 'now' || expects;
}

export function untoldRuns({ agents, dispatching }: Mission): Run[] {
  const untold = new Set(dispatching.untold);
  return untold.size ? agents.runs.filter(({ id }) => untold.has(id)) : [];
}

/** Whether the orchestrator may want to change the plan before these start: a worker was blocked, or a feature is dynamic. */
export function mayNeedPlanning(m: Mission, offers: Offer[]): boolean {
  const untold = untoldRuns(m);
  const toBuild = offers.flatMap(({ role, features }) => (role === 'worker' ? featuresOf(m, features) : []));
  return toBuild.some(({ spec, attempts }) => {
    const last = untold.findLast(({ features }) => features.includes(spec.id));
    return last?.outcome?.kind === 'blocked' || (!!spec.dynamic && !attempts && untold.length > 0);
  });
}

/** No model stands between the engine and the next agent, so an outage would use up every step at once. */
export function ifAgentsKeepFailing(m: Mission): Event[] {
  const latest = m.agents.runs.slice(-FAILURES_IN_A_ROW);
  const failed = latest.filter(({ byEngine, outcome }) => byEngine && outcome?.kind === 'failed-to-run');
  if (failed.length < FAILURES_IN_A_ROW || hasQuestion(m)) return [];
  const text = `${FAILURES_IN_A_ROW} agents in a row failed to run, as they do when the API is down. Try again?`;
  return [{ type: 'asked', question: { kind: 'no-progress', text } }];
}
