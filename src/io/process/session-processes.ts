import type { ProcessWithCommand } from '../../engine/host/process-family.ts';
import { findByEnvironment } from './environment.ts';

/** Claude Code gives its shell commands these two variables. Hooks and servers of its own get another `AI_AGENT`. */
const isFromShell = (environment: string, session: string): boolean =>
  environment.includes(`CLAUDE_CODE_SESSION_ID=${session}`) && /(?:^| )AI_AGENT=\S*_agent\b/.test(environment);

/** What this session's shell commands started and is still running, however it detached itself. */
export const shellProcesses = (session: string): Promise<ProcessWithCommand[]> =>
  findByEnvironment((environment) => isFromShell(environment, session));
