import * as z from 'zod/mini';
import { onToolResult } from '../app/hooks/tool-result.ts';
import { toolCallOf } from './payload.ts';
import type { Handler } from './respond.ts';
import { serve } from './serve.ts';

const agentResultSchema = z.partial(
  z.object({
    status: z.string(),
    agentId: z.string(),
    resolvedModel: z.string(),
    totalTokens: z.number(),
    turnLimit: z.unknown(),
  }),
);

const after =
  (failed: boolean): Handler =>
  (payload, env) => {
    const response = payload.tool_response;
    return onToolResult({
      ...toolCallOf(payload, env),
      failed,
      response,
      agentResult: agentResultSchema.safeParse(response).data ?? {},
    });
  };

serve({ events: { PostToolUse: after(false), PostToolUseFailure: after(true) } });
