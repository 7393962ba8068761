import { type Dialect, dialectOf, opens, type Token, tokensOf } from './tokens.ts';

/** The tokens that start on one line. `inside` is the innermost bracket that is open there. */
export type CodeLine = {
  line: number;
  tokens: Token[];
  role: 'logic' | 'import';
  inside?: string;
  startsStatement: boolean;
  endsStatement: boolean;
};

// These see a line's tokens with a space between them.
const IMPORT =
  /^(?:import\b(?! [.(=:] (?!$))|from [\w. ]+ import\b|(?:pub (?:\( \w+ \) )?)?(?:use|mod(?= \w+ ;)|extern crate) [\w\\]|using [\w. ]+;|package \w|namespace [\w\\. ]+;|# (?:include|import|pragma)\b|(?:require(?:_relative|_once)?|include(?:_once)?|alias) [\w'"(]|export (?:\*|\{)|__all__\b|['"]use \w+['"]|module \. exports = \{[\w ,]*\}(?: ;)?$|(?:const|let|var|local) [^=]+= require \( \S+ \)(?: \. \w+)*(?: ;)?$)/;
const TYPE = /^(?:export )?(?:default )?(?:declare \w|interface \w|type (?:\w+ [=<]|\{)|import type )/;
const DOCUMENTATION = /^@ (?:moduledoc|doc|typedoc|spec|type)\b/;
const GOES_ON = /^(?:[,=+\-*/?|&.\\]|=>|&&|\|\||\?\?|and|or)$/;
const CARRIES_ON = /^(?:[.?:+|&]|\|>|&&|\|\||\?\?)$/;

export const spaced = (tokens: Token[]): string => tokens.map(({ text }) => text).join(' ');

function linesOf(tokens: Token[], dialect: Dialect): CodeLine[] {
  const lines: CodeLine[] = [];
  const open: string[] = [];
  for (const token of tokens) {
    const last = lines.at(-1);
    if (last?.line === token.line) last.tokens.push(token);
    else {
      const inside = open[token.depth - 1];
      const follows = GOES_ON.test(last?.tokens.at(-1)?.text ?? '') || CARRIES_ON.test(token.text);
      const startsStatement = !follows && (!inside || (inside === '{' && dialect !== 'python'));
      if (last && follows) last.endsStatement = false;
      lines.push({ line: token.line, tokens: [token], role: 'logic', inside, startsStatement, endsStatement: true });
    }
    if (opens(token)) open[token.depth] = token.text;
  }
  for (const line of lines) line.endsStatement &&= depthAfter(line) === line.tokens[0]?.depth;
  return lines;
}

function depthAfter({ tokens }: CodeLine): number {
  const last = tokens.at(-1) as Token;
  return last.depth + Number(opens(last));
}

function roleOf(line: CodeLine, dialect: Dialect): CodeLine['role'] | 'none' {
  if (!line.startsStatement) return 'logic';
  const text = spaced(line.tokens);
  const isDocstring = dialect === 'python' && line.tokens.length === 1 && line.tokens[0]?.kind === 'string';
  if (isDocstring || (dialect === 'js' && TYPE.test(text)) || (dialect === 'elixir' && DOCUMENTATION.test(text)))
    return 'none';
  return IMPORT.test(text) ? 'import' : 'logic';
}

/** The lines of a file that do something when it runs: not comments, docstrings or TypeScript's types. */
export function codeLinesOf(path: string, text: string): CodeLine[] {
  const dialect = dialectOf(path);
  let statement: { role: CodeLine['role'] | 'none'; depth: number } | undefined;
  return linesOf(tokensOf(path, text), dialect).flatMap((line, at, all) => {
    const role = statement?.role ?? roleOf(line, dialect);
    if (role === 'logic') return line;
    statement ??= { role, depth: line.tokens[0]?.depth ?? 0 };
    const next = all[at + 1];
    const goesOn =
      (next && !next.startsStatement && /[=|&\\]$/.test(spaced(line.tokens))) ||
      /^[|&?:]$/.test(next?.tokens[0]?.text ?? '');
    if (depthAfter(line) <= statement.depth && !goesOn) statement = undefined;
    return role === 'none' ? [] : { ...line, role };
  });
}

/** Equal for two texts that differ only in comments, types and layout. In Python, indentation is no mere layout. */
export function wordsOf(path: string, text: string, lines = codeLinesOf(path, text)): string[] {
  const indents = dialectOf(path) === 'python';
  return lines.flatMap(({ tokens, startsStatement }) => {
    const start = tokens[0]?.start ?? 0;
    const indent = indents && startsStatement ? [text.slice(text.lastIndexOf('\n', start) + 1, start)] : [];
    return [...indent, ...tokens.map((token) => token.text)];
  });
}
