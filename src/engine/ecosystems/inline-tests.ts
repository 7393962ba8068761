import { less } from './counts.ts';
// Rust keeps unit tests in the source file, in a `#[cfg(test)]` module. This reads just enough Rust to find those.

/** A file's test modules, and the rest. Indentation and blank lines are left out, except inside a literal. */
export type Parts = { source: string; modules: string[] };

/** The side of a file that a change is on. */
export const SIDES = ['source', 'tests', 'both', 'neither'] as const;
export type Side = (typeof SIDES)[number];

export const mayHoldInlineTests = (path: string): boolean => path.endsWith('.rs');

/** `gap` is the white space before it. */
type Token = { gap: string; text: string };

const TOKEN =
  /(\s*)(\/\/.*|\/\*|[bc]?r(#*)"[\s\S]*?(?:"\3|$)|"[^"\\]*(?:\\[\s\S][^"\\]*)*"?|'(?:\\.[^'\n]*|[^\\'\n])'|'?(?:r#)?[\p{L}\p{N}_]+|\S)/uy;
const CLOSERS: Record<string, string> = { '{': '}', '[': ']', '(': ')' };

/** What `cargo new --lib` writes. It tests nothing of the project's, so either role may drop it. */
const TEMPLATE =
  /^#\[cfg\(test\)\]\smod tests \{\s(?:use super::\*;\s)?#\[test\]\sfn it_works\(\) \{\slet result = (?:add\(2, 2\)|2 \+ 2);\sassert_eq!\(result, 4\);\s\}\s\}$/;

/** Block comments nest. */
function endOfComment(text: string, start: number): number {
  const edges = /\/\*|\*\//g;
  edges.lastIndex = start;
  let depth = 0;
  for (let edge = edges.exec(text); edge; edge = edges.exec(text)) {
    depth += edge[0] === '/*' ? 1 : -1;
    if (depth === 0) return edges.lastIndex;
  }
  return text.length;
}

function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  const next = new RegExp(TOKEN);
  for (let found = next.exec(text); found; found = next.exec(text)) {
    const [, gap = '', opening = ''] = found;
    const start = found.index + gap.length;
    if (opening === '/*') next.lastIndex = endOfComment(text, start);
    tokens.push({ gap, text: text.slice(start, next.lastIndex) });
  }
  return tokens;
}

const isComment = ({ text }: Token): boolean => /^\/[/*]/.test(text);

/** The index after the bracket that closes the one at `open`. */
function afterGroup(tokens: Token[], open: number): number {
  const opener = tokens[open]?.text ?? '';
  let depth = 0;
  for (let at = open; at < tokens.length; at++) {
    if (tokens[at]?.text === opener) depth++;
    else if (tokens[at]?.text === CLOSERS[opener] && --depth === 0) return at + 1;
  }
  return tokens.length;
}

/** `cfg(test)` and `cfg(all(test, …))` hold only under test. `any(test, …)` and `not(test)` may ship. */
function isOnlyForTests(attribute: Token[]): boolean {
  const text = attribute.map((token) => (token.text.includes('"') || isComment(token) ? '' : token.text)).join('');
  let terms = /^\[cfg\((?:all\((.*)\)|(test)),?\)\]$/.exec(text)?.slice(1).join('') ?? '';
  for (let last = ''; terms !== last; ) [last, terms] = [terms, terms.replace(/\([^()]*\)/g, '…')];
  return terms.split(',').includes('test');
}

/** Reads the attributes that start at `start`, and the item after them if it is a test module. */
function readItem(tokens: Token[], start: number): { end: number; isTests: boolean } {
  let at = start;
  let forTests = false;
  const word = (): string | undefined => {
    while (tokens[at] && isComment(tokens[at] as Token)) at++;
    return tokens[at]?.text;
  };
  while (word() === '#' && tokens[at + 1]?.text === '[') {
    const end = afterGroup(tokens, at + 1);
    forTests ||= isOnlyForTests(tokens.slice(at + 1, end));
    at = end;
  }
  const other = { end: Math.max(at, start + 1), isTests: false };
  if (word() === 'pub') at++;
  if (word() === '(') at = afterGroup(tokens, at);
  if (!forTests || word() !== 'mod') return other;
  at++;
  word();
  at++;
  if (word() === ';') return { end: at + 1, isTests: true };
  return word() === '{' ? { end: afterGroup(tokens, at), isTests: true } : other;
}

/** The comments on the lines just above a module go with it, but not the file's own `//!`. */
function withComments(tokens: Token[], start: number, earliest: number): number {
  let at = start;
  for (; at > earliest; at--) {
    const above = tokens[at - 1] as Token;
    const isOwnLine = at === 1 || above.gap.includes('\n');
    if (!/^\/[/*](?!!)/.test(above.text) || !isOwnLine || /\n\s*\n/.test(tokens[at]?.gap ?? '')) break;
  }
  return at;
}

const spelt = (tokens: Token[]): string =>
  tokens
    .map(({ gap, text }) => (gap.includes('\n') ? '\n' : gap && ' ') + text)
    .join('')
    .trim();

/** Each test module's first token, and the one after its last. */
function modulesAmong(tokens: Token[]): [number, number][] {
  const modules: [number, number][] = [];
  for (let at = 0; at < tokens.length; ) {
    const { end, isTests } = tokens[at]?.text === '#' ? readItem(tokens, at) : { end: at + 1, isTests: false };
    if (isTests) modules.push([withComments(tokens, at, modules.at(-1)?.[1] ?? 0), end]);
    at = end;
  }
  return modules;
}

export function partsOf(text: string): Parts {
  const tokens = tokensOf(text.replaceAll('\r\n', '\n'));
  const ranges = modulesAmong(tokens);
  const source = [...ranges, [tokens.length]].flatMap(([start], at) => tokens.slice(ranges[at - 1]?.[1] ?? 0, start));
  const modules = ranges.map((range) => spelt(tokens.slice(...range)));
  return { source: spelt(source), modules: modules.filter((module) => !TEMPLATE.test(module)) };
}

/** A file's test modules as they are written, and the rest, in which every line keeps its number. */
export function splitTests(path: string, text: string): { source: string; tests: string } {
  const tokens = mayHoldInlineTests(path) ? tokensOf(text) : [];
  const written = (from: number, to?: number): string =>
    tokens
      .slice(from, to)
      .map((token) => token.gap + token.text)
      .join('');
  let [source, tests, done] = ['', '', 0];
  for (const [start, end] of modulesAmong(tokens)) {
    source += written(done, start) + written(start, end).replace(/[^\n]/g, '');
    tests += `\n${written(start, end)}\n`;
    done = end;
  }
  return { source: source + text.slice(written(0, done).length), tests };
}

export type Versions = { before: Parts; after: Parts };

export const modulesAdded = ({ before, after }: Versions): string[] => less(after.modules, before.modules);
export const modulesRemoved = ({ before, after }: Versions): string[] => less(before.modules, after.modules);

/**
 * Undefined for a file with no test module. A module that moves whole is unchanged: `moved` holds those that other files
 * have given up, and those that they have taken in.
 */
export function sideOf(versions: Versions, moved = { from: [] as string[], to: [] as string[] }): Side | undefined {
  const { before, after } = versions;
  if (before.modules.length + after.modules.length === 0) return undefined;
  const tests = less(modulesAdded(versions), moved.from).length + less(modulesRemoved(versions), moved.to).length > 0;
  if (before.source === after.source) return tests ? 'tests' : 'neither';
  return tests ? 'both' : 'source';
}
