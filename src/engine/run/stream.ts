import * as z from 'zod/mini';

/** The host's output is read loosely: a field that is missing or has changed its type tells us nothing. */
const loose = <T extends z.core.SomeType>(schema: T) => z.catch(z.optional(schema), undefined as never);
const text = loose(z.string());
const count = z.catch(z.number().check(z.gte(0)), 0);

const messageSchema = z.object({
  id: text,
  model: text,
  content: loose(z.array(z.object({ id: text, text, input: loose(z.object({ command: text })) }))),
  usage: loose(
    z.object({
      input_tokens: count,
      output_tokens: count,
      cache_creation_input_tokens: count,
      cache_read_input_tokens: count,
    }),
  ),
});

const modelUsageSchema = z.object({
  inputTokens: count,
  outputTokens: count,
  cacheReadInputTokens: count,
  cacheCreationInputTokens: count,
  costUSD: count,
});

const lineSchema = z.object({
  type: z.enum(['system', 'assistant', 'result', 'control_response']),
  subtype: text,
  message: loose(messageSchema),
  parent_tool_use_id: text,
  error: text,
  tool_name: text,
  tool_use_id: text,
  agent_id: text,
  subagent_type: text,
  task_id: text,
  task_type: text,
  is_backgrounded: loose(z.boolean()),
  patch: loose(z.object({ is_backgrounded: loose(z.boolean()) })),
  state: text,
  permissionMode: text,
  response: loose(z.object({ response: loose(z.object({ text })) })),
  decision_reason_type: text,
  is_error: loose(z.boolean()),
  result: text,
  errors: loose(z.array(z.string())),
  terminal_reason: text,
  api_error: text,
  api_error_params: z.optional(z.unknown()),
  api_error_status: loose(z.number()),
  startup_failure_reason: text,
  // `total_cost_usd` counts again what earlier results and earlier launches of the session have reported.
  model_usage_since_last_result: loose(z.record(z.string(), modelUsageSchema)),
});

export type HostLine = z.infer<typeof lineSchema>;

/** Most of the output, and of no use to the runner but as a sign of life. */
const BULK = /^\{"type":"(?:user|stream_event)"/;

export function hostLineIn(line: string): HostLine | undefined {
  try {
    return BULK.test(line) ? undefined : z.parse(lineSchema, JSON.parse(line));
  } catch {
    return undefined;
  }
}

const lineOf = (value: object): string => `${JSON.stringify(value)}\n`;

export const promptLine = (content: string): string => lineOf({ type: 'user', message: { role: 'user', content } });

/** The host answers this by itself, at once and with no request, whatever its agents are doing. */
export const costQuestion = (id: string): string =>
  lineOf({ type: 'control_request', request_id: id, request: { subtype: 'get_session_cost' } });
