export type Role = 'worker' | 'validator' | 'adviser';
export type ToolCall = { name: string; input: Record<string, unknown> };

export type MessageReply = {
  kind: 'message';
  text: string;
  calls: ToolCall[];
  /** The usage to claim: a large one makes the host compact. */
  inputTokens?: number;
  /** How long the reply takes to stream. */
  streamMs?: number;
};
export type ErrorReply = { kind: 'error'; status: number; message: string; headers?: Record<string, string> };
export type Reply = MessageReply | ErrorReply | { kind: 'hang' };

export const say = (text: string): MessageReply => ({ kind: 'message', text, calls: [] });

export const call = (name: string, input: ToolCall['input']): MessageReply => ({
  ...say(''),
  calls: [{ name, input }],
});

/** One message with the text and the calls of all of these. */
export const together = (...replies: MessageReply[]): MessageReply => ({
  ...say(replies.flatMap(({ text }) => text || []).join('\n')),
  calls: replies.flatMap(({ calls }) => calls),
});

export const read = (path: string): MessageReply => call('Read', { file_path: path });

export const write = (path: string, content: string): MessageReply => call('Write', { file_path: path, content });

export const edit = (path: string, from: string, to: string): MessageReply =>
  call('Edit', { file_path: path, old_string: from, new_string: to });

export const bash = (command: string): MessageReply => call('Bash', { command });

export const writePlan = (plan: unknown): MessageReply =>
  write('.mission/features.json', `${JSON.stringify(plan, null, 2)}\n`);

/** In the background, because the terminal interface runs every agent so. `extra` overrides the tool's input. */
export const agent = (type: string, prompt: string, extra: ToolCall['input'] = {}): MessageReply =>
  call('Agent', { subagent_type: type, description: type, prompt, run_in_background: true, ...extra });

export function dispatch(role: Role, ids: string | string[] = [], extra: ToolCall['input'] = {}): MessageReply {
  const features = [ids].flat().join(', ');
  const prompt = features ? `Feature: ${features}` : 'Follow your brief.';
  return agent(`mission:mission-${role}`, prompt, { description: `${role} ${features}`.trim(), ...extra });
}

export const handoff = (fields: Record<string, unknown> = {}): MessageReply =>
  say(`HANDOFF: ${JSON.stringify({ summary: 'Implemented.', ...fields })}`);

export const report = (fields: Record<string, unknown> = {}): MessageReply =>
  say(`REPORT: ${JSON.stringify({ verdict: 'PASS', summary: 'Checked.', ...fields })}`);

/** How an agent must end in auto permission mode. */
export const handBack = ({ text }: MessageReply): MessageReply => call('SubagentHandback', { message: text });

export const apiError = (status: number, message = 'Scripted failure.'): Reply => ({ kind: 'error', status, message });

/** A subscription's limit, in force until that time. The host reads it as one only under `subscriptionEnv`. */
export const usageLimit = (until: number, window = 'five_hour'): Reply => ({
  kind: 'error',
  status: 429,
  message: 'Scripted usage limit.',
  headers: {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-representative-claim': window,
    'anthropic-ratelimit-unified-reset': String(Math.ceil(until / 1000)),
  },
});

/** Never answers. The actor goes on with its next request, if there is one. */
export const hang = (): Reply => ({ kind: 'hang' });
