import type { Decision, Difference } from '../engine/jev/replay.ts';
import { counted, lines } from '../engine/wording.ts';
import { headingOf, NO_DECISIONS, outcomeLine } from './decisions.ts';

/** `settings` are the `key=value` words that were tried. */
export function replayText(decisions: Decision[], found: Difference[], settings: string[]): string {
  if (!decisions.length) return NO_DECISIONS;
  const under = settings.length ? `with ${settings.join(' ')}` : 'when derived again from the record';
  const unanswered = decisions.filter(({ jev }) => !jev.ok).length;
  return lines(
    found.flatMap(({ decision, was, now }) => [
      headingOf(decision),
      `  was: ${outcomeLine(was)}`,
      `  now: ${outcomeLine(now)}`,
    ]),
    `${decisions.length - found.length} of ${counted(decisions.length, 'decision')} agree ${under}.`,
    settings.length &&
      found.length &&
      'Each is derived on its recorded facts: what a change would have led to is unknown.',
    settings.length && unanswered && `${unanswered} had no answer from Jev, so no setting can change them.`,
  );
}
