import { denial } from '../app/reply.ts';
import { hasMarker, readMarker } from '../io/host/markers.ts';
import type { Env } from '../io/project.ts';
import { outputOf } from './output.ts';
import type { Payload } from './payload.ts';

/** What a hook answers when it could not do its job. One that `guards` refuses the call, but only on a mission. */
export function onFailure(
  guards: boolean,
  known: Partial<Payload> | undefined,
  env: Env,
  cause: string,
): Record<string, unknown> | undefined {
  const event = known?.hook_event_name;
  const session = typeof known?.session_id === 'string' ? known.session_id : (env.CLAUDE_CODE_SESSION_ID ?? '');
  if (event === 'UserPromptExpansion') return outputOf(event, { block: cause });
  if (!hasMarker(env, session) || readMarker(env, session)?.released)
    return void process.stderr.write(`Mission: ${cause}\n`);
  if (!guards) return outputOf(event ?? '', { banner: `[MISSION] A hook failed: ${cause}` });
  return outputOf(
    'PreToolUse',
    denial(
      'guard-failed',
      `${cause} The call was not judged, so it is refused. If that happens again, end your turn and tell the person; /exit-mission lifts the guards.`,
    ),
  );
}
