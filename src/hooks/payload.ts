import * as z from 'zod/mini';
import type { HookCall, ToolCall } from '../app/hooks/hook-call.ts';
import type { Env } from '../io/project.ts';

const text = z.nullish(z.string());

/** Loose on purpose: a new field or value from the host must break nothing. */
const payloadSchema = z.object({
  hook_event_name: z.string(),
  session_id: z.string(),
  cwd: z.string(),
  transcript_path: text,
  permission_mode: text,
  model: z.optional(z.unknown()),
  agent_id: text,
  agent_type: text,
  agent_transcript_path: text,
  tool_name: text,
  tool_use_id: text,
  tool_input: z.nullish(z.record(z.string(), z.unknown())),
  tool_response: z.optional(z.unknown()),
  last_assistant_message: text,
  background_tasks: z.nullish(z.array(z.object({ id: text, type: text }))),
  error: z.optional(z.unknown()),
  source: text,
  prompt: text,
  command_name: text,
  command_args: text,
  task_id: text,
  task_subject: text,
  task_description: text,
});

export type Payload = z.infer<typeof payloadSchema>;

export async function parsePayload(value: unknown): Promise<Payload> {
  const parsed = payloadSchema.safeParse(value);
  if (parsed.success) return parsed.data;
  const checked = (await import('../engine/document/problems.ts')).checkValue(value, payloadSchema);
  throw new Error(`The hook’s input is malformed at ${checked.ok ? 'top level' : checked.problems.join(' ')}`);
}

export const callOf = (payload: Payload, env: Env): HookCall => ({
  env,
  session: payload.session_id,
  cwd: payload.cwd,
  agent: payload.agent_id || undefined,
  agentType: payload.agent_type || undefined,
  transcript: payload.transcript_path ?? undefined,
  model: typeof payload.model === 'string' ? payload.model : undefined,
  bypass: payload.permission_mode === 'bypassPermissions',
  planMode: payload.permission_mode === 'plan',
});

export function toolCallOf(payload: Payload, env: Env): ToolCall {
  const { tool_name: tool, tool_input: input, tool_use_id: id } = payload;
  if (!tool || !input)
    throw new Error(`The hook’s input has no ${tool ? 'tool_input' : 'tool_name'}. Update Claude Code and Mission.`);
  return { ...callOf(payload, env), tool, input, id: id ?? '' };
}
