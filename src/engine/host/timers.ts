type Env = Record<string, string | undefined>;

/** A day, like the hooks' own timeout. */
export const LIFTED_STALL_MS = '86400000';
export const LIFTED_WAIT_MS = '0';

/** Whether the host would kill a background agent whose gate is slow. It does after ten minutes, unless told otherwise. */
export const killsStalledAgents = (env: Env): boolean =>
  !!env.CLAUDE_PID && !(Number(env.CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS) >= Number(LIFTED_STALL_MS));

/** Whether this is `claude -p`, which exits ten minutes after a turn's end though agents still work, unless told otherwise. */
export const givesUpOnAgents = (env: Env): boolean =>
  env.CLAUDE_CODE_ENTRYPOINT === 'sdk-cli' && env.CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS !== LIFTED_WAIT_MS;
