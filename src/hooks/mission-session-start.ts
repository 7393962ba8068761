import { onSessionStart } from '../app/hooks/session-start.ts';
import { callOf } from './payload.ts';
import { serve } from './serve.ts';

serve({ events: { SessionStart: (payload, env) => onSessionStart(callOf(payload, env), payload.source ?? '') } });
