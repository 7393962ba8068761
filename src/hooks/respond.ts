import type { Reply } from '../app/reply.ts';
import type { Env } from '../io/project.ts';
import { onFailure } from './failure.ts';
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
    return onFailure(!!hook.guards, known, env, (error as Error).message);
  }
}
