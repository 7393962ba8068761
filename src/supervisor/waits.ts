import { setTimeout as sleep } from 'node:timers/promises';
import type { UsageLimit } from '../engine/mission/state/spending.ts';
import { backoffMs } from '../engine/run/ending.ts';
import { duration } from '../engine/wording.ts';
import { limitText } from '../views/usage-limit.ts';
import type { Hosting, HostOutcome } from './host.ts';

const POLL_MS = 1000;

type Waiter = Pick<Hosting, 'signal' | 'totals' | 'tell' | 'waitsUntil'>;

const pause = (ms: number, { signal }: Waiter): Promise<void> => sleep(ms, undefined, { signal }).catch(() => {});

export const isPassing = ({ kind }: HostOutcome): boolean => kind === 'transient' || kind === 'limited';

/** Waits out a usage limit or a transient failure, and gives the new count of failures with no reply between them. */
export async function backOff(waiter: Waiter, { kind, text, tally }: HostOutcome, earlier: number): Promise<number> {
  if (kind === 'limited' && tally.limit) {
    await waitOut(waiter, tally.limit);
    return 0;
  }
  const failures = tally.threads.has(tally.failure?.thread ?? '') ? 0 : earlier;
  const delayMs = backoffMs(failures);
  waiter.totals.retries += 1;
  waiter.tell({ event: 'backoff', text: `${text} Trying again in ${duration(delayMs)}.`, delayMs });
  await pause(delayMs, waiter);
  return failures + 1;
}

export async function waitOut(waiter: Waiter, limit: UsageLimit): Promise<void> {
  const { name, until } = limit;
  const from = Date.now();
  // A direct run's agents each meet the same limit.
  const isNews = waiter.waitsUntil !== until;
  waiter.waitsUntil = until;
  const text = `${limitText(limit)} Waiting ${duration(until - from)}, on no budget.`;
  if (isNews) waiter.tell({ event: 'limited', text, limit: name, until: new Date(until) });
  // The clock is read again and again, because a timer stands still while a laptop sleeps.
  while (Date.now() < until && !waiter.signal.aborted) await pause(Math.min(POLL_MS, until - Date.now()), waiter);
  if (isNews) waiter.totals.waitedMs += Date.now() - from;
}
