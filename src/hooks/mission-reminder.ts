import { onAgentStart } from '../app/agent-events.ts';
import { callOf } from './payload.ts';
import { PreToolUse } from './pre-tool.ts';
import { serve } from './serve.ts';

serve({ events: { PreToolUse, SubagentStart: (payload, env) => onAgentStart(callOf(payload, env)) } });
