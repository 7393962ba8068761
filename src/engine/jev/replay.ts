import { memoized } from '../memoized.ts';
import { mergeLayers } from '../settings/assign.ts';
import type { SettingsLayer } from '../settings/settings.ts';
import { focusOf } from './bands.ts';
import type { Policy, Receipt } from './receipt.ts';
import { type Outcome, rederive } from './ruling.ts';

/** A receipt, with its place among its mission's from 1 and its time. */
export type Decision = Receipt & { number: number; at: number };
export type Difference = { decision: Decision; was: Outcome; now: Outcome };

/** The decisions that come out otherwise under the given settings. Each keeps its recorded facts and answers. */
export function differences(decisions: Decision[], { jev }: SettingsLayer): Difference[] {
  // A long mission has many decisions and few policies.
  const policyFor = memoized((recorded) => mergeLayers({ jev: JSON.parse(recorded) }, { jev }).jev as Policy);
  return decisions.flatMap((decision) => {
    const policy = policyFor(JSON.stringify(decision.policy));
    const focus = [focusOf(decision), focusOf({ ...decision, policy })];
    const withFocus = ({ rule, action }: Outcome, id: string | undefined): Outcome => ({
      rule,
      action: id !== undefined && focus[0] !== focus[1] ? `${action}, ${id} first` : action,
    });
    const [was, now] = [withFocus(decision, focus[0]), withFocus(rederive(decision, policy), focus[1])];
    return was.rule === now.rule && was.action === now.action ? [] : [{ decision, was, now }];
  });
}
