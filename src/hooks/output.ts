import type { Reply } from '../app/reply.ts';
import { plain } from '../views/plain.ts';

const shown = (text: string | undefined): string | undefined => (text ? plain(text) : undefined);

/** A reply in the host's JSON, or undefined when there is nothing to say. */
export function outputOf(event: string, reply: Reply | undefined): Record<string, unknown> | undefined {
  if (!reply || !Object.values(reply).some(Boolean)) return undefined;
  const { permission, input, output, context, banner, block, halt } = reply;
  const specific = {
    permissionDecision: permission?.decision,
    permissionDecisionReason: shown(permission?.reason),
    updatedInput: input,
    updatedToolOutput: output,
    additionalContext: shown(context),
    suppressOriginalPrompt: block && event === 'UserPromptExpansion' ? true : undefined,
  };
  return {
    systemMessage: shown(banner),
    ...(block ? { decision: 'block', reason: shown(block) } : {}),
    ...(halt ? { continue: false, stopReason: shown(halt) } : {}),
    ...(Object.values(specific).some(Boolean) ? { hookSpecificOutput: { hookEventName: event, ...specific } } : {}),
  };
}
