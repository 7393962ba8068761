import { onCompact } from '../app/hooks/session-start.ts';
import { callOf } from './payload.ts';
import { serve } from './serve.ts';

serve({ events: { PreCompact: (payload, env) => onCompact(callOf(payload, env)) } });
