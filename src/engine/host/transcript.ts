type Block = {
  type?: string;
  id?: string;
  name?: string;
  input?: Record<string, unknown>;
  tool_use_id?: string;
  is_error?: boolean;
  content?: unknown;
  source?: { media_type?: string; data?: string };
};
type Line = {
  attachment?: { type?: string };
  operation?: string;
  content?: unknown;
  timestamp?: string;
  message?: { content?: unknown };
};

const ACTIONS_SHOWN = 12;

/** The format is the host's own and may change: a line that does not fit tells us nothing. */
function parsed(lines: string[], containing: string): Line[] {
  return lines.flatMap((line) => {
    try {
      return line.includes(containing) ? [JSON.parse(line) ?? {}] : [];
    } catch {
      return [];
    }
  });
}

const blocksIn = (lines: string[], containing: string): Block[] =>
  parsed(lines, containing).flatMap(({ message }) =>
    Array.isArray(message?.content) ? message.content.filter(Boolean) : [],
  );

/** `/exit-mission` typed during a turn waits in the host's queue, where no hook sees it. */
export function exitQueued(lines: string[], since: number): boolean {
  return parsed(lines, 'exit-mission').some(
    ({ operation, content, timestamp }) =>
      operation === 'enqueue' &&
      /^\s*\/(?:mission:)?exit-mission(?:\s|$)/.test(String(content)) &&
      Date.parse(timestamp ?? '') > since,
  );
}

/** The prompts and notifications that wait in the host's queue. */
export function queuedSince(lines: string[], since: number): unknown[] {
  const queue: unknown[] = [];
  for (const { operation, content, timestamp } of parsed(lines, '"queue-operation"')) {
    if (Date.parse(timestamp ?? '') <= since) continue;
    if (operation === 'enqueue') queue.push(content);
    else if (operation === 'dequeue') queue.shift();
    else if (operation !== 'remove') queue.length = 0;
    else if (queue.includes(content)) queue.splice(queue.indexOf(content), 1);
  }
  return queue;
}

/** While another plugin's module hooks commands, the queue leaves their text out. One that waits so may be the exit. */
export const unnamedCommandQueued = (lines: string[], since: number): boolean =>
  queuedSince(lines, since).includes(undefined);

export const failedCalls = (lines: string[]): string[] =>
  blocksIn(lines, '"is_error":true').flatMap((block) => (block.is_error && block.tool_use_id) || []);

export const SANDBOX_MARK = 'sandbox_instructions';
export const IMAGE_MARK = 'media_type":"image/';

/** The host tells the model of its sandbox, wherever the setting came from. */
export const showsSandbox = (lines: string[]): boolean =>
  parsed(lines, SANDBOX_MARK).some(({ attachment }) => attachment?.type === SANDBOX_MARK);

/** The pictures that the person pasted. Those that a tool returned lie deeper, inside its result. */
export function imagesIn(lines: string[], since: number): { extension: string; base64: string }[] {
  return parsed(lines, IMAGE_MARK).flatMap(({ message, timestamp }) => {
    const blocks: Block[] =
      Array.isArray(message?.content) && Date.parse(timestamp ?? '') >= since ? message.content : [];
    return blocks.flatMap((block) => {
      const extension = block?.type === 'image' && /^image\/(\w+)$/.exec(block.source?.media_type ?? '')?.[1];
      return extension && block.source?.data ? [{ extension, base64: block.source.data }] : [];
    });
  });
}

export const ASSISTANT_MARK = '"role":"assistant"';

export type ToolUse = { name: string; command?: string; inBackground: boolean };

/** An agent's tool calls, less the one that only ends its turn. Lines that show none of its messages say nothing. */
export function toolUsesIn(lines: string[]): ToolUse[] | undefined {
  const blocks = blocksIn(lines, ASSISTANT_MARK);
  if (!blocks.length) return undefined;
  return blocks.flatMap(({ type, name = '', input }) => {
    if (type !== 'tool_use' || name === 'SubagentHandback') return [];
    const command = typeof input?.command === 'string' ? input.command : undefined;
    return { name, command, inBackground: input?.run_in_background === true };
  });
}

export const TOOL_MARKS = ['"tool_use"', '"tool_result"'];

export type ToolCall = { input: Record<string, unknown>; output: string; failed: boolean };

const textOf = (content: unknown): string =>
  Array.isArray(content) ? content.map((block) => block?.text ?? '').join('\n') : String(content ?? '');

/** The calls that have ended, each with its result. */
export function toolCallsIn(lines: string[]): ToolCall[] {
  const blocks = blocksIn(lines, '"tool_');
  const results = new Map(blocks.map((block) => [block.tool_use_id, block]));
  return blocks.flatMap(({ type, id = '', input }) => {
    const result = type === 'tool_use' && results.get(id);
    return result && input ? { input, output: textOf(result.content), failed: !!result.is_error } : [];
  });
}

/** From here on a command may hold a file's contents: quoted text, a here-document, or what it prints or evaluates. */
const CONTENT = /\n|['"`]|<<|(?<=\b(?:echo|printf|sed|perl|awk)|\s-[cep]|\s--eval)\s/;

/** The latest tool calls, each as its name with a path or the start of a command. */
export function recentActions(lines: string[], root: string): string[] {
  const failed = new Set(failedCalls(lines));
  const calls = blocksIn(lines, '"tool_use"').filter(({ type }) => type === 'tool_use');
  return calls.slice(-ACTIONS_SHOWN).map(({ id = '', name, input }) => {
    const subject = [input?.file_path, input?.command, input?.subagent_type].find((each) => typeof each === 'string');
    const [head = '', rest] = String(subject ?? '').split(CONTENT, 2);
    const shown = head.replaceAll(`${root}/`, '').trim();
    return [name, failed.has(id) && '(failed)', shown, rest !== undefined && '…'].filter(Boolean).join(' ');
  });
}
