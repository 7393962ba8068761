import { hasMarker, readMarker } from '../../io/host/markers.ts';
import type { Project } from '../../io/project.ts';

/**
 * Refuses a command that runs inside a mission's own session, where a model's script may have started it.
 * The shell guard refuses the plain spellings first.
 */
export function personOnly({ env }: Project, what: string): void {
  const session = env.CLAUDE_CODE_SESSION_ID;
  if (session && hasMarker(env, session) && !readMarker(env, session)?.released)
    throw new Error(`Only the person may ${what} a mission: in the conversation, or from a terminal of their own.`);
}
