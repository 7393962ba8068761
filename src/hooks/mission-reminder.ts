import { onAgentStart } from '../app/hooks/agent-events.ts';
import { withholdFrom } from '../app/hooks/withhold.ts';
import { callOf } from './payload.ts';
import { PreToolUse } from './pre-tool.ts';
import { serve } from './serve.ts';

serve({
  events: {
    PreToolUse,
    PostToolUse: async (payload, env) => withholdFrom(callOf(payload, env), payload.tool_response),
    SubagentStart: (payload, env) => onAgentStart(callOf(payload, env)),
  },
});
