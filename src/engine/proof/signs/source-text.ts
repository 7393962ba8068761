import { languageOf } from '../../ecosystems/all.ts';

/** A file in three readings. Each is as long as the text and has its line breaks, with spaces for what it leaves out. */
export type SourceText = {
  path: string;
  /** The id of its ecosystem. */
  language: string;
  text: string;
  /** Without comments. */
  bare: string;
  /** Without comments or strings. */
  code: string;
  comments: string;
};

const SLASHES = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
const HASH = /#.*/;
// Every closing quote is optional, so that no text is scanned twice.
const DOUBLE = /"(?:[^"\\\n]|\\[\s\S])*"?/;
const SINGLE = /'(?:[^'\\\n]|\\[\s\S])*'?/;
const CHARACTER = /'(?:\\.[^'\n]{0,8}|[^\\'\n])'/;
const TRIPLE = /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)/;
const TEMPLATE = /`(?:\$\{(?:[^{}`\n]|`[^`\n]{0,200}`){0,200}\}|[^`\\]|\\[\s\S])*`?/;
const RAW = /`[^`]*`?/;
const RUST_STRING = /\br#+"[\s\S]*?(?:"#|$)|"(?:[^"\\]|\\[\s\S])*"?/;
const REGEX = /\/(?<=(?:[(,=:[!&|?;{]|=>|\breturn)\s{0,40}\/)(?![*/>])(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)*\/?/;

const either = (patterns: RegExp[]): string => patterns.map(({ source }) => source).join('|');
const tokens = (comments: RegExp[], strings: RegExp[]): RegExp =>
  new RegExp(`(${either(comments)})|${either(strings)}`, 'g');

const WITH_HASH = tokens([HASH], [TRIPLE, DOUBLE, SINGLE]);
const LIKE_C = tokens([SLASHES], [TRIPLE, DOUBLE, CHARACTER]);
const TOKENS: Record<string, RegExp> = {
  javascript: tokens([SLASHES], [DOUBLE, SINGLE, TEMPLATE, REGEX]),
  python: WITH_HASH,
  ruby: WITH_HASH,
  elixir: WITH_HASH,
  go: tokens([SLASHES], [DOUBLE, CHARACTER, RAW]),
  rust: tokens([SLASHES], [RUST_STRING, CHARACTER]),
  php: tokens([SLASHES, /#(?!\[).*/], [DOUBLE, SINGLE]),
  dart: tokens([SLASHES], [TRIPLE, DOUBLE, SINGLE]),
};

/** Matches each comment, as its first group, and each string. */
export const commentsAndStrings = (language: string): RegExp => TOKENS[language] ?? LIKE_C;

const blank = (text: string): string => text.replace(/[^\n]+/g, (line) => ' '.repeat(line.length));

export function sourceText(path: string, given: string): SourceText {
  const language = languageOf(path)?.id ?? '';
  const text = given.replaceAll('\r\n', '\n');
  const read = { bare: '', code: '', comments: '' };
  let done = 0;
  const add = (end: number, ...shownIn: (keyof typeof read)[]): void => {
    const part = text.slice(done, end);
    const hidden = blank(part);
    for (const key of ['bare', 'code', 'comments'] as const) read[key] += shownIn.includes(key) ? part : hidden;
    done = end;
  };
  for (const token of text.matchAll(commentsAndStrings(language))) {
    add(token.index, 'bare', 'code');
    add(token.index + token[0].length, token[1] === undefined ? 'bare' : 'comments');
  }
  add(text.length, 'bare', 'code');
  return { path, language, text, ...read };
}

/** How far a rule looks around a match, which keeps the time linear. */
const REACH = 400;

export const textBefore = (text: string, at: number, reach = REACH): string => text.slice(Math.max(0, at - reach), at);
export const textAfter = (text: string, at: number, reach = REACH): string => text.slice(at, at + reach);

/** What stands before this place on its line. */
export const lineBefore = (text: string, at: number): string => textBefore(text, at).split('\n').at(-1) ?? '';
export const lineAfter = (text: string, at: number): string => textAfter(text, at).split('\n', 1)[0] ?? '';
