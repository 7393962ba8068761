// Just enough of every language to tell code from comments and strings.

/** `line` counts from 0, and `depth` is the number of brackets around it. A bracket is outside its own pair. */
export type Token = {
  kind: 'word' | 'number' | 'string' | 'mark';
  text: string;
  start: number;
  end: number;
  line: number;
  depth: number;
};

export type Dialect = 'js' | 'python' | 'ruby' | 'elixir' | 'shell' | 'php' | 'go' | 'rust' | 'lua' | 'sql' | 'c';

const DIALECTS: [RegExp, Dialect][] = [
  [/\.(?:[cm]?[jt]sx?|vue|svelte)$/i, 'js'],
  [/\.py$/i, 'python'],
  [/\.rb$/i, 'ruby'],
  [/\.exs?$/i, 'elixir'],
  [/\.(?:sh|pl)$/i, 'shell'],
  [/\.php$/i, 'php'],
  [/\.go$/i, 'go'],
  [/\.rs$/i, 'rust'],
  [/\.lua$/i, 'lua'],
  [/\.sql$/i, 'sql'],
];

export const dialectOf = (path: string): Dialect => DIALECTS.find(([name]) => name.test(path))?.[1] ?? 'c';

const SLASHES = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
const HASH = /#.*/;
const QUOTED = /"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*'/;
const TRIPLE = /"""[\s\S]*?"""|'''[\s\S]*?'''/;
const TEMPLATE = /`(?:\$\{[^`{}]*(?:`[^`]*`[^`{}]*)+\}|[^`\\]|\\[\s\S])*`/;
/** A slash begins a pattern only where no operand has just ended. */
const PATTERN = /\/(?<=(?:[(,=:[!&|?{;~]|=>|[+*%<]\s|\breturn)\s{0,40}\/)(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\//;

const SYNTAX: Record<Dialect, { comments: RegExp[]; strings: RegExp[] }> = {
  js: { comments: [SLASHES, /#!.*/], strings: [QUOTED, TEMPLATE, PATTERN] },
  python: { comments: [HASH], strings: [new RegExp(`[rRbBfFuU]{0,2}(?:${TRIPLE.source}|${QUOTED.source})`)] },
  ruby: { comments: [HASH, /(?<![^\n])=begin[\s\S]*?\n=end/], strings: [QUOTED, PATTERN] },
  elixir: { comments: [HASH], strings: [TRIPLE, QUOTED] },
  shell: { comments: [/(?<!\S)#.*/], strings: [QUOTED] },
  php: { comments: [SLASHES, HASH], strings: [QUOTED] },
  go: { comments: [SLASHES], strings: [QUOTED, /`[^`]*`/] },
  rust: {
    comments: [SLASHES],
    strings: [/b?r(?<hashes>#*)"[\s\S]*?"\k<hashes>|"(?:[^"\\]|\\[\s\S])*"|'(?:[^'\\\n]|\\.[^'\n]*)'/],
  },
  lua: { comments: [/--\[\[[\s\S]*?\]\]|--.*/], strings: [QUOTED] },
  sql: { comments: [/--.*|\/\*[\s\S]*?\*\//], strings: [QUOTED] },
  c: { comments: [SLASHES], strings: [TRIPLE, QUOTED] },
};

const NUMBER = /\d\w*(?:\.\d\w*)?/;
const WORD = /[\w$\u0080-\uffff]+/;
const MARK = /[=!]==?|<=>|[-=|]>|<-|&&=?|\|\|=?|\?\?=?|\+\+|--|\*\*|\/\/|<<|>>|::|\.\.\.?|[-+*/%<>:|&^]=|\S/;
const KINDS = ['string', 'number', 'word', 'mark'] as const;

function patternFor(dialect: Dialect): RegExp {
  const { comments, strings } = SYNTAX[dialect];
  const groups = { comment: comments, string: strings, number: [NUMBER], word: [WORD], mark: [MARK] };
  const parts = Object.entries(groups).map(([name, all]) => `(?<${name}>${all.map(({ source }) => source).join('|')})`);
  return new RegExp(parts.join('|'), 'g');
}

/** A component's markup and styles become spaces, so that its script keeps its place. */
const scriptOf = (text: string): string =>
  text.replace(/(?:^|<\/script>)[\s\S]*?(?:<script\b[^>]*>|$)/g, (markup) => markup.replace(/[^\n]/g, ' '));

export const opens = (token: Token | undefined): boolean => /^[([{]$/.test(token?.text ?? '');
export const closes = (token: Token | undefined): boolean => /^[)\]}]$/.test(token?.text ?? '');

/** A file's tokens, less its comments. */
export function tokensOf(path: string, text: string): Token[] {
  const code = /\.(?:vue|svelte)$/i.test(path) ? scriptOf(text) : text;
  const tokens: Token[] = [];
  let [line, depth, lineEnd] = [0, 0, code.indexOf('\n')];
  for (const { 0: found, index: start, groups = {} } of code.matchAll(patternFor(dialectOf(path)))) {
    for (; lineEnd >= 0 && lineEnd < start; line++) lineEnd = code.indexOf('\n', lineEnd + 1);
    const kind = KINDS.find((name) => groups[name] !== undefined);
    if (!kind) continue;
    const token = { kind, text: found, start, end: start + found.length, line, depth };
    if (closes(token)) token.depth = depth = Math.max(0, depth - 1);
    if (opens(token)) depth++;
    tokens.push(token);
  }
  return tokens;
}
