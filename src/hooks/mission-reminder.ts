import { onAgentStart } from '../app/hooks/agent-events.ts';
import { onCallEnded } from '../app/hooks/formatter-call.ts';
import { hookFailed, withholdFrom } from '../app/hooks/withhold.ts';
import { callOf } from './payload.ts';
import { PreToolUse } from './pre-tool.ts';
import { serve } from './serve.ts';

serve({
  events: {
    PreToolUse,
    async PostToolUse(payload, env) {
      const call = callOf(payload, env);
      const failure = await onCallEnded(call).then(() => undefined, hookFailed);
      return { ...failure, ...withholdFrom(call, payload.tool_response) };
    },
    SubagentStart: (payload, env) => onAgentStart(callOf(payload, env)),
  },
});
