import type { Driver } from '../journal/events.ts';
import { type Budget, spentBudgets } from '../mission/schedule/budgets.ts';
import { isActive, isComplete, modeOf, ownerOf } from '../mission/state/lifecycle.ts';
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
export type RunClaim = Pick<Driver, 'owner' | 'mode'> & { id: string; sessions: string[] };

export const isOurs = (m: Mission, { id, sessions, mode }: RunClaim): boolean =>
  m.id === id && sessions.includes(ownerOf(m)) && modeOf(m) === mode;

/** A reason to stop hosts in mid-turn. Money is not among them: each launch is given what is left, and ends at that. */
export function urgentHalt(m: Mission, claim: RunClaim, now: number): Halt | undefined {
  if (!isOurs(m, claim)) return { why: 'taken-over' };
  if (isComplete(m)) return undefined;
  if (!isActive(m)) return { why: 'exited' };
  const budget = spentBudgets(m, now).find(({ key }) => key === 'maxDurationMinutes');
  return budget && { why: 'limit', budget };
}

/** A reason to launch nothing more. */
export function haltOf(m: Mission, claim: RunClaim, now: number): Halt | undefined {
  // The orchestrator may be able to act on what the person said about the question, so it gets a turn first.
  const [question] = m.conversation.unheard && modeOf(m) === 'supervised' ? [] : m.conversation.questions;
  if (!isOurs(m, claim) || !(question || isComplete(m))) return urgentHalt(m, claim, now);
  if (isComplete(m)) return { why: 'complete' };
  return { why: !isActive(m) ? 'exited' : question?.kind === 'budget' ? 'limit' : 'question' };
}

export const moneyLeft = ({ settings, spending: { spent } }: Mission): number | undefined =>
  settings.maxCostUsd === undefined ? undefined : settings.maxCostUsd - spent.costUsd;
