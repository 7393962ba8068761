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

/** Text with a syntax error still gives a tree, since bash runs the lines before the error. */
export function parseScript(text: string): ParsedScript {
  const script = parse(text);
  if (script.errors?.some(({ message }) => message.includes('nesting depth'))) throw new PastLimit('nesting');
  return script;
}
