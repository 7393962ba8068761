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

const CHUNK_BYTES = 1024 * 1024;

/** The whole lines from byte `from` on that hold any of these texts. Memory grows with one line, not with the file. */
export function linesWith(path: string | undefined, from: number, texts: string[]): { lines: string[]; end: number } {
  if (!path || !statSync(path, { throwIfNoEntry: false })?.isFile()) return { lines: [], end: 0 };
  const lines: string[] = [];
  const file = openSync(path, 'r');
  let [end, buffer] = [from, Buffer.allocUnsafe(CHUNK_BYTES)];
  for (let read = buffer.length; read === buffer.length; ) {
    read = readSync(file, buffer, 0, buffer.length, end);
    const whole = buffer.subarray(0, buffer.subarray(0, read).lastIndexOf('\n') + 1);
    if (texts.some((text) => whole.includes(text)))
      lines.push(
        ...whole
          .toString()
          .split('\n')
          .filter((line) => texts.some((text) => line.includes(text))),
      );
    end += whole.length;
    // A line that fills the buffer is read again into a larger one.
    if (whole.length || read < buffer.length) continue;
    read *= 2;
    buffer = Buffer.allocUnsafe(read);
  }
  closeSync(file);
  return { lines, end };
}

export const agentFile = (transcript: string, agent: string, extension: string): string =>
  `${transcript.replace(/\.jsonl$/, '')}/subagents/agent-${agent}.${extension}`;
