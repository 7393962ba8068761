import { onToolCall } from '../app/tool-call.ts';
import type { Handler } from './answer.ts';
import { toolCallOf } from './payload.ts';

/** hooks.json shares the tools out between two executables; one judge serves both. */
export const PreToolUse: Handler = (payload, env) => onToolCall(toolCallOf(payload, env));
