import { oneLine } from '../wording.ts';

type Block = {
  type?: string;
  name?: string;
  input?: Record<string, unknown>;
  tool_use_id?: string;
  is_error?: boolean;
};
type Line = { operation?: string; content?: unknown; timestamp?: string; message?: { content?: unknown } };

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
  parsed(lines, containing).flatMap(({ message }) => (Array.isArray(message?.content) ? message.content : []));

/** `/exit-mission` typed during a turn waits in the host's queue, where no hook sees it. */
export function exitQueued(lines: string[], since: number): boolean {
  return parsed(lines, 'exit-mission').some(
    ({ operation, content, timestamp }) =>
      operation === 'enqueue' &&
      /^\s*\/(?:mission:)?exit-mission(?:\s|$)/.test(String(content)) &&
      Date.parse(timestamp ?? '') > since,
  );
}

export const failedCalls = (lines: string[]): string[] =>
  blocksIn(lines, '"is_error":true').flatMap((block) => (block.is_error && block.tool_use_id) || []);

/** Tool names with a path or a command's first line, never a file's contents. */
export function recentActions(lines: string[], root: string, clean: (text: string) => string): string[] {
  const calls = blocksIn(lines, '"tool_use"').filter(({ type }) => type === 'tool_use');
  return calls.slice(-ACTIONS_SHOWN).map(({ name, input }) => {
    const subject = String(input?.file_path ?? input?.command ?? input?.subagent_type ?? '').split('\n', 1)[0] ?? '';
    // What a command prints or redirects is file content too.
    const head = subject.replace(/(?<=\b(?:echo|printf|sed|perl|awk)|\s-[ce])\s.*/, ' …');
    return oneLine(`${name} ${clean(head.slice(0, 2000)).replaceAll(`${root}/`, '')}`, 120);
  });
}
