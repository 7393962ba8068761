import { MAX_NESTING, PastLimit } from '../limits.ts';

export type Part =
  | { kind: 'bare' | 'quoted'; text: string }
  | { kind: 'variable'; name: string }
  /** `(…)`, `$(…)` and `@(…)` give a value. A block is in braces. */
  | { kind: 'group' | 'block'; script: Pipeline[] }
  /** `.Name` or `[0]` after a value. */
  | { kind: 'member'; name: string };

export type Word = Part[];
/** The words that commas join. */
export type Argument = Word[];
export type Command = { args: Argument[]; redirects: { operator: string; target: Word }[]; invoked: boolean };
/** `assigns` is the text before the equals sign. */
export type Pipeline = { assigns?: string; commands: Command[] };

type Cursor = { text: string; at: number; depth: number };

const SPACE = /(?:[^\S\n]|`\r?\n|<#[\s\S]*?(?:#>|$)|#[^\n]*)+/y;
const ASSIGNMENT = /((?:\[[\w.[\]]{1,80}\])?[\w$:.]{1,200})[^\S\n]*([-+*/]?)=/y;
const VARIABLE = /\$(?:\{([^}\n]{0,200})\}|(\w+(?::\w+)?|[?$^]))/y;
const SPLAT = /@(\w+)(?=[\s;|)}]|$)/y;
const MEMBER = /\.(\w+)|\[[^\]\n]{0,200}\]/y;
const REDIRECT = /[1-6*]?>>?(?:&[12])?/y;
const BARE = /[^\s;|&,(){}'"`$>]+/y;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

function take(cursor: Cursor, pattern: RegExp): RegExpExecArray | null {
  pattern.lastIndex = cursor.at;
  const found = pattern.exec(cursor.text);
  if (found) cursor.at = pattern.lastIndex;
  return found;
}

function skipLines(cursor: Cursor): void {
  while (take(cursor, SPACE) || take(cursor, /\n+/y));
}

function nestedScript(cursor: Cursor): Pipeline[] {
  if (++cursor.depth > MAX_NESTING) throw new PastLimit('nesting');
  const script = readScript(cursor);
  take(cursor, /[)}]/y);
  cursor.depth--;
  return script;
}

/** A variable, a subexpression or an escaped character, which mean the same in and out of double quotes. */
function readExpansion(cursor: Cursor): Part | undefined {
  if (take(cursor, /\$\(/y)) return { kind: 'group', script: nestedScript(cursor) };
  const variable = take(cursor, VARIABLE);
  if (variable) return { kind: 'variable', name: variable[1] ?? variable[2] ?? '' };
  const [, escaped] = take(cursor, /`([^\r\n])/y) ?? [];
  return escaped === undefined ? undefined : { kind: 'quoted', text: ESCAPES[escaped] ?? escaped };
}

function readExpanding(cursor: Cursor, end: RegExp): Part[] {
  const parts: Part[] = [{ kind: 'quoted', text: '' }];
  while (cursor.at < cursor.text.length && !take(cursor, end)) {
    parts.push(
      readExpansion(cursor) ?? {
        kind: 'quoted',
        text: take(cursor, /"(?=")"|[^"`$\n]+|[\s\S]/y)?.[0].replace('""', '"') ?? '',
      },
    );
  }
  return parts;
}

function readString(cursor: Cursor): Part[] | undefined {
  const here = take(cursor, /@'[^\S\n]*(?=\n)([\s\S]*?)(?:\n'@|$)/y);
  if (here) return [{ kind: 'quoted', text: (here[1] ?? '').slice(1) }];
  if (take(cursor, /@"[^\S\n]*(?=\n)/y)) return readExpanding(cursor, /\n"@/y);
  if (take(cursor, /"/y)) return readExpanding(cursor, /"(?!")/y);
  const single = take(cursor, /'([^']*)(?:'|$)/y);
  if (!single) return undefined;
  // A doubled quote reads as two strings in one word.
  return [{ kind: 'quoted', text: (single[1] ?? '') + (cursor.text[cursor.at] === "'" ? "'" : '') }];
}

/** A bracket belongs to the word only at its start, or as a method's arguments. */
function takesBracket(word: Word): boolean {
  const last = word.at(-1);
  return !last || last.kind === 'member' || (last.kind === 'bare' && /::\w+$/.test(last.text.slice(-100)));
}

function readWord(cursor: Cursor): Word {
  const word: Word = [];
  for (;;) {
    if (word.length === 0 && take(cursor, /@?\{/y)) return [{ kind: 'block', script: nestedScript(cursor) }];
    const [, splatted] = (word.length === 0 && take(cursor, SPLAT)) || [];
    if (splatted) return [{ kind: 'variable', name: splatted }];
    const isValue = /^(?:variable|group|member)$/.test(word.at(-1)?.kind ?? '');
    const member = isValue && take(cursor, MEMBER);
    if (member) word.push({ kind: 'member', name: member[1] ?? '' });
    else if (takesBracket(word) && take(cursor, /@?\(/y)) word.push({ kind: 'group', script: nestedScript(cursor) });
    else {
      const parts = readString(cursor) ?? [readExpansion(cursor) ?? []].flat();
      for (const part of parts) word.push(part);
      if (parts.length > 0) continue;
      const bare = take(cursor, BARE) ?? take(cursor, /\$/y);
      if (!bare) return word;
      word.push({ kind: 'bare', text: bare[0] });
    }
  }
}

function readCommand(cursor: Cursor): Command {
  skipLines(cursor);
  const command: Command = { args: [], redirects: [], invoked: take(cursor, /&(?!&)|\.(?=\s)/y) !== null };
  for (;;) {
    take(cursor, SPACE);
    const [operator] = take(cursor, REDIRECT) ?? [];
    if (operator?.includes('&')) continue;
    const isListed = !operator && take(cursor, /,/y);
    if (isListed) skipLines(cursor);
    else take(cursor, SPACE);
    const word = readWord(cursor);
    const list = isListed ? command.args.at(-1) : undefined;
    if (word.length === 0) return command;
    if (operator) command.redirects.push({ operator, target: word });
    else if (list) list.push(word);
    else command.args.push([word]);
  }
}

function readScript(cursor: Cursor): Pipeline[] {
  const script: Pipeline[] = [];
  for (skipLines(cursor); /^[^)}]/.test(cursor.text.charAt(cursor.at)); skipLines(cursor)) {
    const start = cursor.at;
    const assignment = take(cursor, ASSIGNMENT);
    const commands = [readCommand(cursor)];
    while (take(cursor, /\|(?!\|)/y)) commands.push(readCommand(cursor));
    script.push({ assigns: assignment ? `${assignment[1]}${assignment[2]}` : undefined, commands });
    if (!take(cursor, /[;|&]+/y) && cursor.at === start) cursor.at++;
  }
  return script;
}

/** Reads as much of PowerShell as shows commands, their arguments and redirections. Any text gives a script. */
export function parsePowerShell(text: string): Pipeline[] {
  const cursor = { text, at: 0, depth: 0 };
  const pieces: Pipeline[][] = [];
  for (; cursor.at < text.length; cursor.at++) pieces.push(readScript(cursor));
  return pieces.flat();
}
