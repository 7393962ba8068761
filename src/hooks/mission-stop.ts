import { onApiFailure } from '../app/hooks/notifications.ts';
import { onStop } from '../app/hooks/stop.ts';
import { callOf, type Payload } from './payload.ts';
import { serve } from './serve.ts';

/** Agents end by themselves and then wake the session. A background shell, such as a dev server, may never. */
const runningAgents = ({ background_tasks: tasks }: Payload): string[] =>
  (tasks ?? []).flatMap(({ id, type }) => (id && /agent|workflow/.test(type ?? '') ? [id] : []));

serve({
  events: {
    Stop: (payload, env) =>
      onStop(callOf(payload, env), { message: payload.last_assistant_message ?? '', running: runningAgents(payload) }),
    StopFailure: (payload, env) => onApiFailure(callOf(payload, env), String(payload.error)),
  },
});
