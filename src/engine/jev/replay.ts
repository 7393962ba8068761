import { memoized } from '../memoized.ts';
import { mergeLayers } from '../settings/assign.ts';
import type { SettingsLayer } from '../settings/settings.ts';
import { focusOf } from './bands.ts';
import type { GateOutcome, Policy, Receipt } from './receipt.ts';
import { outcomeIn } from './receipt.ts';
import { rederive } from './ruling.ts';

/** A receipt, with its place among its mission's from 1 and its time. */
export type Decision = Receipt & { number: number; at: number };
/** `first` is the feature that Jev's answer put first, given only where the settings change that. */
export type Replayed = GateOutcome & { first?: string };
export type Difference = { decision: Decision; was: Replayed; now: Replayed };

const isSame = (a: GateOutcome, b: GateOutcome): boolean =>
  a.rule === b.rule &&
  a.action === b.action &&
  a.falseClaim === b.falseClaim &&
  a.next === b.next &&
  a.noted?.join() === b.noted?.join();

/** The decisions that come out otherwise under the given settings. Each keeps its recorded facts and answers. */
export function differences(decisions: Decision[], { jev }: SettingsLayer): Difference[] {
  // A long mission has many decisions and few policies.
  const policyFor = memoized((recorded) => mergeLayers({ jev: JSON.parse(recorded) }, { jev }).jev as Policy);
  return decisions.flatMap((decision) => {
    const policy = policyFor(JSON.stringify(decision.policy));
    const now = rederive(decision, policy);
    const [before, after] = [focusOf(decision), focusOf({ jev: decision.jev, policy })];
    if (before === after) return isSame(decision, now) ? [] : [{ decision, was: outcomeIn(decision), now }];
    return [{ decision, was: { ...outcomeIn(decision), first: before }, now: { ...now, first: after } }];
  });
}
