import { closeSync, openSync, readSync, statSync } from 'node:fs';

/**
 * The host's transcripts are internal files, and may be huge. Only a bounded tail is ever read, and only one that holds
 * `containing` is decoded.
 */
export function tailOf(
  path: string | undefined,
  maxBytes: number,
  from = 0,
  containing = '',
): { lines: string[]; end: number } {
  const stats = path ? statSync(path, { throwIfNoEntry: false }) : undefined;
  if (!path || !stats?.isFile() || stats.size <= from) return { lines: [], end: stats?.size ?? 0 };
  const start = Math.max(from, stats.size - maxBytes);
  const buffer = Buffer.allocUnsafe(stats.size - start);
  const file = openSync(path, 'r');
  const read = readSync(file, buffer, 0, buffer.length, start);
  closeSync(file);
  const whole = buffer.subarray(0, read).lastIndexOf('\n') + 1;
  const text = buffer.subarray(0, whole);
  return { lines: text.includes(containing) ? text.toString().split('\n') : [], end: start + whole };
}

export const agentFile = (transcript: string, agent: string, extension: string): string =>
  `${transcript.replace(/\.jsonl$/, '')}/subagents/agent-${agent}.${extension}`;
