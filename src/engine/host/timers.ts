type Env = Record<string, string | undefined>;

/** The values that lift the host's two ten-minute timers. */
export const LIFTED = {
  /** On an agent that shows no progress. A day, like the hooks' own timeout. */
  CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS: '86400000',
  /** On `claude -p`'s wait for its agents. */
  CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS: '0',
};

/** The host's own wait for a reply to begin. */
const REQUEST_TIMEOUT_MS = 600_000;
/** Lets the runner's watchdog, which sees a main thread's requests, act before the host retries one. */
const HEAD_START_MS = 3000;

/** For a host that the runner starts. Its budgets and watchdog do the timers' job, so these replace inherited values. */
export function runnerTimers(hangMs: number): Record<string, string> {
  const requestMs = Math.ceil(hangMs) + HEAD_START_MS;
  // Only the host sees that an agent's request has no answer. The project's commands inherit this common name.
  return requestMs < REQUEST_TIMEOUT_MS ? { ...LIFTED, API_TIMEOUT_MS: String(requestMs) } : LIFTED;
}

/** Whether the host would kill a background agent whose gate is slow. It does after ten minutes, unless told otherwise. */
export const killsStalledAgents = (env: Env): boolean =>
  !!env.CLAUDE_PID &&
  !(Number(env.CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS) >= Number(LIFTED.CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS));

/** Whether this is `claude -p`, which exits ten minutes after a turn's end though agents still work, unless told otherwise. */
export const givesUpOnAgents = (env: Env): boolean =>
  env.CLAUDE_CODE_ENTRYPOINT === 'sdk-cli' &&
  env.CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS !== LIFTED.CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS;
