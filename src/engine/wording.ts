export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, max - 1).toWellFormed()}…`;
}

export const oneLine = (text: string, max: number): string => clip(text.replace(/\s+/g, ' ').trim(), max);

export function listed(items: string[], max = 12): string {
  const more = items.length - max;
  return items.slice(0, max).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : plural}`;

type Line = string | false | 0 | undefined;

/** Joins the lines that apply. */
export const lines = (...parts: (Line | Line[])[]): string => parts.flat().filter(Boolean).join('\n');

export function duration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** A command that a person is asked to approve, whole and on one line, with nothing in it hidden. */
export const spelt = (command: string): string =>
  command.replace(/[\p{Cc}\p{Cf}\u2028\u2029]/gu, (code) =>
    code === '\n' ? ' ⏎ ' : `\\u{${code.codePointAt(0)?.toString(16)}}`,
  );
