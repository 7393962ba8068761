import type { Tally } from './tally.ts';

/** A longer timer would fire at once. */
const NEVER_MS = 2 ** 31 - 1;
/** The host's own wait for a reply to begin. */
const REQUEST_TIMEOUT_MS = 600_000;
/** Lets the watchdog, which sees a main thread's requests, act before the host retries one. */
const HEAD_START_MS = 3000;
/** Enough for the longest reply that a model can write. */
const LONGEST_REPLY_MS = 3_600_000;

/**
 * The host would end an agent after ten minutes of work, or of its gate's checks. The runner's budgets and watchdog
 * do that job, so these values replace inherited ones.
 */
export function hostTimers(hangMs: number): Record<string, string> {
  const requestMs = Math.ceil(hangMs) + HEAD_START_MS;
  return {
    CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS: '0',
    CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS: String(NEVER_MS),
    // Only the host sees that an agent's request has no answer. The project's commands inherit this common name.
    ...(requestMs < REQUEST_TIMEOUT_MS ? { API_TIMEOUT_MS: String(requestMs) } : {}),
  };
}

/**
 * How long a host that still answers the runner may print nothing else. It prints nothing of a background agent's reply
 * until that is whole, nor of a command, which it ends by the command's own timeout.
 */
export function patienceMs({ agents, commands }: Tally, hangMs: number): number {
  if (commands.size) return Infinity;
  return agents.size ? Math.max(hangMs, LONGEST_REPLY_MS) : hangMs;
}
