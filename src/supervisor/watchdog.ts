import type { HostEnding } from '../engine/run/ending.ts';
import { silenceLimitMs } from '../engine/run/silence-limit.ts';
import type { Tally } from '../engine/run/tally.ts';
import { duration } from '../engine/wording.ts';

const TICK_MS = 250;
const ASK_EVERY_TICKS = 4;
const LINGER_MS = 2000;

export type Signs = {
  hangMinutes: number;
  /** Changes while something that prints nothing, such as a check, is at work. */
  pulse?: () => string;
  /** Whether the host's work is over. It stays for as long as a background command does, such as a dev server. */
  isOver?: () => Promise<boolean>;
};

export type Watchdog = {
  /** An `answer` to the watchdog's own question shows that the host runs, and not that it makes progress. */
  heard: (what: 'answer' | 'progress') => void;
  close: () => void;
};

/** Stops a host that is frozen, that waits for nothing known, or that lingers after its work. */
export function watchdog(
  tally: Tally,
  { hangMinutes, pulse, isOver }: Signs,
  host: { ask: () => void; stop: (ending: HostEnding) => void },
): Watchdog {
  const hangMs = hangMinutes * 60_000;
  // Ticks are counted, not the clock read, so that a laptop's sleep is no hang.
  let [ticks, unansweredMs, silentMs] = [0, 0, 0];
  let beat = pulse?.();
  const heard: Watchdog['heard'] = (what) => {
    unansweredMs = 0;
    if (what === 'progress') silentMs = 0;
  };
  const stopIfOver = async (): Promise<void> => {
    if ((tally.idle && tally.limit) || (await isOver?.()))
      host.stop({ kind: 'ended', text: 'Claude Code had finished.' });
  };
  const timer = setInterval(() => {
    [ticks, unansweredMs, silentMs] = [ticks + 1, unansweredMs + TICK_MS, silentMs + TICK_MS];
    const before = beat;
    beat = pulse?.();
    if (beat !== before) heard('progress');
    if (ticks % ASK_EVERY_TICKS === 0) host.ask();
    if (tally.result && !tally.agents.size && silentMs >= LINGER_MS) stopIfOver().catch(() => {});
    if (unansweredMs > hangMs || silentMs > silenceLimitMs(tally, hangMs))
      host.stop({ kind: 'ended', text: `Claude Code gave no sign of life for ${duration(silentMs)}.` });
  }, TICK_MS);
  return { heard, close: () => clearInterval(timer) };
}
