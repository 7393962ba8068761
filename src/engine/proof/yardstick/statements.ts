import { commentsAndStrings } from '../signs/source-text.ts';

// Reads just enough of any language to tell its statements and rows apart, whatever their layout.

/** Statements in a block, or the entries of any other pair of brackets. */
export type Group = { open: '(' | '[' | '{' | 'block'; items: Item[] };
/** A word or sign, a string with `"` before its content, or a group. */
export type Part = string | Group;
export type Item = Part[];

/** `indent` is that of the line which the token opens. */
type Token = { text: string; spaced: boolean; indent?: number };

const WORD = /(\s*)([\p{L}\p{N}_$]+|=>|\S|$)/gu;
const CLOSERS = new Set([')', ']', '}']);
const MAX_DEPTH = 60;
const BY_INDENT = ['python', 'ruby', 'elixir'];
const AWAITS_MORE = /^(?:[-+*/%=<&|.,?:\\]|=>)$/;
const CARRIES_ON = /^(?:[-+*/%=<>&|.,?:{]|=>|else|catch|finally)$/;
const HAS_A_BODY =
  /^(?:class|func|function|fn|fun|void|if|else|for|while|try|do|finally|mod|impl|match|loop|namespace)$/;
const BEFORE_A_VALUE = /^(?:[=:,?&]|return|const|let|var|of|in|default|import|export)$/;

export const isGroup = (part: Part | undefined): part is Group => typeof part === 'object';
export const isBlock = (part: Part | undefined): part is Group & { open: 'block' } =>
  isGroup(part) && part.open === 'block';
export const isString = (part: Part | undefined): part is string => typeof part === 'string' && part.startsWith('"');

const contentOf = (literal: string): string =>
  literal.replace(/^("""|'''|["'`])([\s\S]*)\1$/, '$2').replace(/\\(["'`])/g, '$1');

function tokensOf(text: string, language: string): Token[] {
  const tokens: Token[] = [];
  let gap = '\n';
  const add = (word: string): void => {
    const line = gap.lastIndexOf('\n');
    tokens.push({ text: word, spaced: gap !== '', indent: line < 0 ? undefined : gap.length - line - 1 });
    gap = '';
  };
  const addCode = (code: string): void => {
    for (const [, space = '', word = ''] of code.matchAll(WORD)) {
      gap += space;
      if (word) add(/^\d/.test(word) ? word.toLowerCase() : word);
    }
  };
  let done = 0;
  for (const { 0: found, 1: comment, index } of text.matchAll(commentsAndStrings(language))) {
    addCode(text.slice(done, index));
    if (comment === undefined) add(`"${contentOf(found)}`);
    done = index + found.length;
  }
  addCode(text.slice(done));
  return tokens;
}

function opensBlock(item: Item, brace: Token, language: string): boolean {
  if (BY_INDENT.includes(language)) return false;
  // gofmt puts a space before a block, and none before a literal.
  if (language === 'go') return brace.spaced && item.length > 0 && item.at(-1) !== ':';
  const last = item.at(-1);
  if (isGroup(last)) return last.open === '(';
  if (last === undefined || BEFORE_A_VALUE.test(last)) return false;
  return last === '=>' || last === '|' || item.slice(0, 12).some((part) => !isGroup(part) && HAS_A_BODY.test(part));
}

/** Makes the lines that are indented under a statement its block. */
function nested(items: Item[], indents: Map<Item, number>): Item[] {
  const top: Item[] = [];
  const open: { item: Item; indent: number; block?: Group }[] = [];
  for (const item of items) {
    const indent = indents.get(item) ?? open.at(-1)?.indent ?? 0;
    while ((open.at(-1)?.indent ?? -1) >= indent || open.length > MAX_DEPTH) open.pop();
    const parent = open.at(-1);
    if (parent && !parent.block) {
      parent.block = { open: 'block', items: [] };
      parent.item.push(parent.block);
    }
    if (item.length > 1 || item[0] !== 'end') (parent?.block?.items ?? top).push(item);
    open.push({ item, indent });
  }
  return top;
}

export function statementsOf(text: string, language: string): Item[] {
  const tokens = tokensOf(text.replaceAll('\r\n', '\n'), language);
  const byIndent = BY_INDENT.includes(language);
  const indents = new Map<Item, number>();
  let at = 0;

  const startsStatement = (item: Item, { text: word, indent }: Token): boolean => {
    const last = item.at(-1);
    if (indent === undefined || last === undefined) return false;
    if (byIndent) return last !== '\\' && last !== ',' && word !== '.';
    const isStep = (last === '+' || last === '-') && item.at(-2) === last;
    return (isGroup(last) || isStep || !AWAITS_MORE.test(last)) && !CARRIES_ON.test(word);
  };

  function read(open: Group['open'], depth: number): Item[] {
    const items: Item[] = [];
    let item: Item = [];
    const end = (): void => {
      if (item.length) items.push(item);
      item = [];
    };
    for (let token = tokens[at++]; token; token = tokens[at++]) {
      const { text: word, indent } = token;
      if (CLOSERS.has(word) && depth) break;
      if (open === 'block' && startsStatement(item, token)) end();
      if (!item.length && indent !== undefined) indents.set(item, indent);
      const isInClause = language === 'go' && ['if', 'for', 'switch'].includes(item[0] as string);
      if (open === 'block' ? word === ';' && !isInClause : word === ',') end();
      else if ((word === '(' || word === '[' || word === '{') && depth < MAX_DEPTH) {
        const kind = word === '{' && opensBlock(item, token, language) ? 'block' : word;
        item.push({ open: kind, items: read(kind, depth + 1) });
      } else if (word !== '\\') item.push(word);
    }
    end();
    return items;
  }

  const items = read('block', 0);
  return byIndent ? nested(items, indents) : items;
}

const BRACKETS = { '(': ['', ''], '[': ['[', ']'], '{': ['{', '}'], block: ['{', '}'] };

/** The same for any layout. Groups for which `setAside` holds are left empty. */
export function spelling(
  item: Item,
  setAside: (group: Group, at: number, item: Item) => boolean = () => false,
): string {
  const words = item.map((part, at) => {
    // Formatters quote and unquote keys.
    if (!isGroup(part)) return at === 0 && item[1] === ':' ? part.replace(/^"/, '') : part;
    const [open, close] = BRACKETS[part.open];
    const inside = setAside(part, at, item) ? '' : part.items.map((each) => spelling(each, setAside)).join(' , ');
    return [open, inside, close].filter(Boolean).join(' ');
  });
  return words.filter(Boolean).join(' ');
}

/** A statement without what its blocks hold. */
export const headOf = (item: Item): string => spelling(item, isBlock);

/** These items and all that lie within them, in the order of the text. */
export const allIn = (items: Item[]): Item[] =>
  items.flatMap((item) => [item, ...item.filter(isGroup).flatMap((group) => allIn(group.items))]);
