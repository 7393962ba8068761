import { onCommand } from '../app/hooks/slash-command.ts';
import { callOf } from './payload.ts';
import { serve } from './serve.ts';

serve({
  events: {
    UserPromptSubmit: async (payload, env) =>
      (await import('../app/hooks/prompt.ts')).onPrompt(
        callOf(payload, env),
        payload.prompt ?? '',
        payload.source ?? undefined,
      ),
    UserPromptExpansion: (payload, env) =>
      onCommand(callOf(payload, env), payload.command_name ?? '', payload.command_args ?? ''),
  },
});
