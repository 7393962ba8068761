import type { Driver } from '../journal/events.ts';
import { type Budget, spentBudgets } from '../mission/schedule/budgets.ts';
import type { Mission } from '../mission/state/mission.ts';

/** Why a run ends. */
export type Halt =
  | { why: 'complete' | 'question' | 'exited' | 'taken-over' | 'blocked' }
  /** Without `budget`, the mission has asked about it already. */
  | { why: 'limit'; budget?: Budget }
  | { why: 'configuration'; problems: string[] }
  | { why: 'error'; error: unknown }
  | { why: 'interrupted'; signal: NodeJS.Signals };

/** The mission that a run drives. `owner` is its latest session, and `sessions` all that it has used. */
export type Claim = Pick<Driver, 'owner' | 'mode'> & { id: string; sessions: string[] };

export const isOurs = (m: Mission, { id, sessions, mode }: Claim): boolean =>
  m.id === id && sessions.includes(m.owner) && m.mode === mode;

/** A reason to stop hosts in mid-turn. Money is not among them: each launch is given what is left, and ends at that. */
export function urgentHalt(m: Mission, claim: Claim, now: number): Halt | undefined {
  if (!isOurs(m, claim)) return { why: 'taken-over' };
  if (m.completedAt) return undefined;
  if (!m.active) return { why: 'exited' };
  const budget = spentBudgets(m, now).find(({ key }) => key === 'maxDurationMinutes');
  return budget && { why: 'limit', budget };
}

/** A reason to launch nothing more. */
export function haltOf(m: Mission, claim: Claim, now: number): Halt | undefined {
  // The orchestrator may be able to act on what the person said about the question, so it gets a turn first.
  const [question] = m.unheard && m.mode === 'supervised' ? [] : m.questions;
  if (!isOurs(m, claim) || !(question || m.completedAt)) return urgentHalt(m, claim, now);
  if (m.completedAt) return { why: 'complete' };
  return { why: !m.active ? 'exited' : question?.kind === 'budget' ? 'limit' : 'question' };
}

export const moneyLeft = ({ settings, spent }: Mission): number | undefined =>
  settings.maxCostUsd === undefined ? undefined : settings.maxCostUsd - spent.costUsd;
