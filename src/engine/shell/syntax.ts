import { type ParsedScript, parse } from 'unbash';
import { PastLimit } from './limits.ts';

export type {
  Assignment,
  Command,
  For,
  ParameterExpansionPart,
  Redirection,
  SyntaxNode,
  Word,
  WordPart,
} from 'unbash';
export { forEachChild } from 'unbash';

/** Far above any real command, since quoted text is counted too. */
const MAX_OPEN = 2000;

/** The parser takes quadratic time over open substitutions, and over heredocs that start on one line. */
function opensTooMany(text: string): boolean {
  let open = 0;
  let heredocs = 0;
  for (const [token] of text.matchAll(/[$<>]\(|\$\{|<<|[)}\n]/g)) {
    if (token === '\n') heredocs = 0;
    else if (token === '<<') heredocs++;
    else open = token.length === 2 ? open + 1 : Math.max(0, open - 1);
    if (open > MAX_OPEN || heredocs > MAX_OPEN) return true;
  }
  return false;
}

/** Text with a syntax error still gives a tree, since bash runs the lines before the error. */
export function parseScript(text: string): ParsedScript {
  if (opensTooMany(text)) throw new PastLimit('nesting');
  const script = parse(text);
  if (script.errors?.some(({ message }) => message.includes('nesting depth'))) throw new PastLimit('nesting');
  return script;
}
