import { constants } from 'node:os';
import type { Halt } from '../engine/run/halt.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Aborts on Ctrl-C, SIGTERM or a closed terminal. A second signal of the same kind ends the process at once. */
export function interruption(): AbortSignal {
  const interrupted = new AbortController();
  for (const signal of SIGNALS) {
    let heard = false;
    process.on(signal, () => {
      if (heard) process.exit(exitCodeFor(signal));
      heard = true;
      interrupted.abort({ why: 'interrupted', signal } satisfies Halt);
    });
  }
  return interrupted.signal;
}

export const exitCodeFor = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];
