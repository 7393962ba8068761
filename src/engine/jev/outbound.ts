import { redact } from '../secrets/redact.ts';

/** The most that one request's state may hold, counted in characters of JSON. */
export const DIGEST_CHARS = 12_000;
/** Text this far past a cut is masked too, since half a secret has neither its value nor its shape. */
const MARGIN = 20_000;

export type Keep = 'start' | 'end';

/** Masks text and cuts it so that it takes at most `max` characters of JSON, escapes and masks included. */
export function fitted(text: string, max: number, secrets: readonly string[], keep: Keep = 'start'): string {
  const cut = (whole: string, size: number): string => {
    if (whole.length <= size) return whole;
    return keep === 'start' ? `${whole.slice(0, size - 1)}…` : `…${whole.slice(whole.length - size + 1)}`;
  };
  const masked = redact(cut(text, max + MARGIN), secrets);
  for (let size = max; size > 1; size = Math.floor(size * 0.9)) {
    // A cut can give what is left a secret's shape, and the client's mask would then lengthen it.
    const piece = (masked.length <= size ? masked : redact(cut(masked, size), secrets)).toWellFormed();
    if (JSON.stringify(piece).length - 2 <= max) return piece;
  }
  return '';
}

/** Long text as its start and its end: a command's last step, or a page's last line, matters as much as its first. */
export function bothEnds(text: string, secrets: readonly string[]): string {
  const half = DIGEST_CHARS / 2 - 50;
  const whole = fitted(text, 2 * half, secrets);
  return whole.endsWith('…') ? `${fitted(text, half, secrets)}\n${fitted(text, half, secrets, 'end')}` : whole;
}

/** Absolute paths name the person and the machine, and Jev's firewall refuses some. */
export const withoutFolders = (text: string): string =>
  text.replace(/(?<![^\s'"(=[])(?:file:\/\/)?(?:[A-Z]:)?[\\/](?:[^\s\\/'"]+[\\/])+/g, '');

/** A reply's own JSON is often fenced too, and stays. */
export const withoutCodeBlocks = (message: string): string =>
  message.replace(/(```|~~~)[\s\S]*?(?:\1|$)/g, (block) => (block.includes('"summary"') ? block : '[code]'));

const QUOTED_LINE = /^(?:E )?(?:[-+<>|?]|\d+ ?[:|])/;
const ERROR_MESSAGES = [
  /(?:Error|Exception)(?: \[\w+\])?(?::|$)/,
  /\b(?:error|fatal|panic)[:[ ]|: (?:command )?not found$/,
  /^(?:E assert|Expected values|\S+\.go:) |^\S+ !== \S+$/,
];

/** Beside its errors, a check prints diffs and source lines. */
export const isErrorMessage = (line: string): boolean =>
  !QUOTED_LINE.test(line) && ERROR_MESSAGES.some((message) => message.test(line));

const PRINTED = /\b(echo|printf) (?:'[^']*'|"(?:[^"\\]|\\[\s\S])*"|[^'"\n;&|>]){0,2000}(>(?!&)|\| *tee\b)?/g;

/** A command without the text that it feeds to a file. Text that it pipes to a program may be code, and stays. */
export function withoutWrittenText(command: string): string {
  const kept: string[] = [];
  let closing: string | undefined;
  for (const line of command.split('\n')) {
    if (closing !== undefined && line.trim() !== closing) continue;
    const writes = /\b(?:cat|tee)\b/.test(line) && !/\|(?!\s*tee\b)/.test(line);
    closing = writes ? /(?<!<)<<-? ?["'\\]?([\w-]+)/.exec(line)?.[1] : undefined;
    kept.push(closing === undefined ? line : `${line}\n…`);
  }
  return kept
    .join('\n')
    .replace(PRINTED, (whole, name: string, toFile?: string) => (toFile ? `${name} … ${toFile}` : whole));
}
