import type { Tally } from './tally.ts';

/** Enough for the longest reply that a model can write. */
const LONGEST_REPLY_MS = 3_600_000;

/**
 * How long a host that still answers the runner may print nothing else. It prints nothing of a background agent's reply
 * until that is whole, nor of a command, which it ends by the command's own timeout.
 */
export function silenceLimitMs({ agents, commands }: Tally, hangMs: number): number {
  if (commands.size) return Infinity;
  return agents.size ? Math.max(hangMs, LONGEST_REPLY_MS) : hangMs;
}
