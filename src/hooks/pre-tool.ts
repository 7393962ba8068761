import { onToolCall } from '../app/tool-call.ts';
import { prepareToWithhold } from '../app/withhold.ts';
import type { Handler } from './answer.ts';
import { toolCallOf } from './payload.ts';

/** hooks.json shares the tools out between two executables; one judge serves both. */
export const PreToolUse: Handler = async (payload, env) => {
  const call = toolCallOf(payload, env);
  // See resident/claims.ts: the held child has answered this call already.
  if (call.id && env.MISSION_JUDGED?.split(' ').includes(call.id)) return undefined;
  const reply = await onToolCall(call);
  if (reply?.permission?.decision !== 'deny') prepareToWithhold(call);
  return reply;
};
