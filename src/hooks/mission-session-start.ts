import { onSessionStart } from '../app/recover.ts';
import { callOf } from './payload.ts';
import { serve } from './serve.ts';

serve({ events: { SessionStart: (payload, env) => onSessionStart(callOf(payload, env), payload.source ?? '') } });
