import type { JevAnswer } from './answers.ts';
import type { Opinion, Policy, Receipt } from './receipt.ts';

export type Band = 'act' | 'note' | 'ignore';
type Limits = { act: number; note: number };

/** Each noul's thresholds. `phase_done` alone warns by being low. */
export const NOULS = {
  phase_done: 'phaseDone',
  claims_done: 'claimsDone',
  stuck: 'stuck',
  off_goal: 'offGoal',
  destructive: 'risk',
  remote_code: 'risk',
  production: 'risk',
  privileged: 'risk',
  regenerable: 'risk',
  addresses_agent: 'injection',
} as const satisfies Record<string, keyof Policy['thresholds']>;

export type NoulId = keyof typeof NOULS;

export const NOUL_IDS = Object.keys(NOULS) as NoulId[];

export function noulOf(jev: Opinion, id: string): number | undefined {
  const answer = jev.ok ? jev.answers[id] : undefined;
  return answer?.type === 'noul' ? answer.noul : undefined;
}

/** How far a noul is past a threshold, on the side that calls for caution. Negative when it falls short. */
export const marginOf = (id: NoulId, value: number, threshold: number): number =>
  id === 'phase_done' ? threshold - value : value - threshold;

/** Only `enforce` acts, `warn` turns acting into noting, and `observe` just records. */
function banded(policy: Policy, limits: Limits, reaches: (threshold: number) => boolean): Band {
  if (policy.mode === 'observe' || policy.mode === 'off') return 'ignore';
  if (reaches(limits.act)) return policy.mode === 'enforce' ? 'act' : 'note';
  return reaches(limits.note) ? 'note' : 'ignore';
}

export function bandOf(id: NoulId, jev: Opinion, policy: Policy): Band {
  const value = noulOf(jev, id);
  if (value === undefined) return 'ignore';
  return banded(policy, policy.thresholds[NOULS[id]], (threshold) => marginOf(id, value, threshold) >= 0);
}

export function choiceBand(
  answer: Extract<JevAnswer, { type: 'choice' }>,
  policy: Policy,
  act = policy.thresholds.choice.act,
): Band {
  if (answer.choice === 'unclear') return 'ignore';
  return banded(policy, { ...policy.thresholds.choice, act }, (threshold) => answer.confidence >= threshold);
}

/** Jev's pick among the options that code built, if it is sure enough to act on. `unclear` is never among them. */
export function choiceOf<T extends string>(
  id: string,
  options: readonly T[],
  jev: Opinion,
  policy: Policy,
  minConfidence?: number,
): T | undefined {
  const answer = jev.ok ? jev.answers[id] : undefined;
  if (answer?.type !== 'choice' || choiceBand(answer, policy, minConfidence) !== 'act') return undefined;
  return options.find((option) => option === answer.choice);
}

/** The feature that Jev sees the work on, to be offered first. It reorders what code allows, and adds nothing to it. */
export function focusOf({ jev, policy }: Pick<Receipt, 'jev' | 'policy'>): string | undefined {
  const answer = jev.ok ? jev.answers.current_feature : undefined;
  return answer?.type === 'choice' ? choiceOf('current_feature', [answer.choice], jev, policy) : undefined;
}
