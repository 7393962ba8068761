import { focusOf } from '../../jev/bands.ts';
import type { Opinion } from '../../jev/receipt.ts';
import { isScreening, wasAsked } from '../../jev/receipt.ts';
import type { Event } from '../../journal/events.ts';

export type JevState = {
  calls: number;
  failures: number;
  last?: Opinion;
  /** The error after which Jev is not asked until a person resumes the mission. */
  halted?: 'key' | 'credit';
  /** The feature that Jev last saw being worked on. It goes first among those that are ready. */
  focus?: string;
};

export function evolveJev({ jev }: { jev: JevState }, event: Event): void {
  if (event.type === 'resumed' && event.renew) jev.halted = undefined;
  if (event.type !== 'judged') return;
  const { receipt } = event;
  const opinion = receipt.jev;
  if (!isScreening(receipt)) jev.focus = focusOf(receipt);
  jev.last = opinion;
  if (!wasAsked(opinion)) return;
  jev.calls += 1;
  if (opinion.ok) return;
  // A route has no hook of its own through which to tell the person, so the next gate's failure counts as the first.
  if (receipt.gate !== 'decision') jev.failures += 1;
  if (opinion.cause === 'key' || opinion.cause === 'credit') jev.halted = opinion.cause;
}
