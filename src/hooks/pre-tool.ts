import { onToolCall } from '../app/hooks/tool-call.ts';
import { prepareToWithhold } from '../app/hooks/withhold.ts';
import { toolCallOf } from './payload.ts';
import type { Handler } from './respond.ts';

/** hooks.json shares the tools out between two executables; one judge serves both. */
export const PreToolUse: Handler = async (payload, env) => {
  const call = toolCallOf(payload, env);
  // See module/judged-calls.ts: the hook server has answered this call already.
  if (call.id && env.MISSION_JUDGED?.split(' ').includes(call.id)) return undefined;
  const reply = await onToolCall(call);
  if (reply?.permission?.decision !== 'deny') prepareToWithhold(call);
  return reply;
};
