import { onAgentStop, onTaskCompleted } from '../app/hooks/agent-events.ts';
import { callOf } from './payload.ts';
import { serve } from './serve.ts';

serve({
  events: {
    SubagentStop: (payload, env) =>
      onAgentStop(callOf(payload, env), {
        message: payload.last_assistant_message ?? '',
        transcript: payload.agent_transcript_path ?? undefined,
      }),
    TaskCompleted: (payload, env) =>
      onTaskCompleted(callOf(payload, env), {
        id: payload.task_id ?? '',
        text: [payload.task_subject, payload.task_description].filter(Boolean).join(': '),
      }),
  },
});
