import { denial, type Reply } from '../app/reply.ts';
import { hasMarker, readMarker } from '../io/markers.ts';
import type { Env } from '../io/site.ts';
import { outputOf } from './output.ts';
import { type Payload, parsePayload } from './payload.ts';

export type Handler = (payload: Payload, env: Env) => Promise<Reply | undefined>;

/** `guards` marks a hook that stands before writes, and so must refuse what it cannot judge. */
export type Hook = { events: Record<string, Handler>; guards?: boolean };

/** Runs a hook on whatever `read` gives. It never throws: the host lets a call through when its hook crashes. */
export async function answer(hook: Hook, read: () => unknown, env: Env): Promise<Record<string, unknown> | undefined> {
  let known: Partial<Payload> | undefined;
  try {
    const value = await read();
    known = value as Partial<Payload> | undefined;
    const payload = await parsePayload(value);
    const event = payload.hook_event_name;
    return outputOf(event, Object.hasOwn(hook.events, event) ? await hook.events[event]?.(payload, env) : undefined);
  } catch (error) {
    const session = typeof known?.session_id === 'string' ? known.session_id : (env.CLAUDE_CODE_SESSION_ID ?? '');
    return onFailure(
      hook,
      known?.hook_event_name,
      hasMarker(env, session) && !readMarker(env, session)?.released,
      (error as Error).message,
    );
  }
}

function onFailure(
  hook: Hook,
  event: string | undefined,
  onMission: boolean,
  cause: string,
): Record<string, unknown> | undefined {
  if (event === 'UserPromptExpansion') return outputOf(event, { block: cause });
  if (!onMission) return void process.stderr.write(`Mission: ${cause}\n`);
  if (!hook.guards) return outputOf(event ?? '', { banner: `[MISSION] A hook failed: ${cause}` });
  return outputOf(
    'PreToolUse',
    denial(
      'guard-failed',
      `${cause} The call was not judged, so it is refused. If that happens again, end your turn and tell the person; /exit-mission lifts the guards.`,
    ),
  );
}
