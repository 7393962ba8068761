import { PastLimit } from './limits.ts';
import { type Command, forEachChild, parseScript, type SyntaxNode } from './syntax.ts';

function firstCommand(node: SyntaxNode): Command | undefined {
  if (node.type === 'Command') return node;
  const children: SyntaxNode[] = [];
  forEachChild(node, (child) => void children.push(child));
  return children[0] && LEADS_TO_IT.has(node.type) ? firstCommand(children[0]) : undefined;
}

const LEADS_TO_IT = new Set(['Script', 'Statement', 'AndOr', 'Pipeline']);

/** The program that a command starts by looking it up on PATH, if its text shows that for certain. */
export function firstProgram(command: string): string | undefined {
  // What follows `||` may be there for the very case that the program is missing.
  if (/\|\||\bPATH=/.test(command)) return undefined;
  try {
    const name = firstCommand(parseScript(command))?.name?.text;
    return name && /^[\p{L}\p{N}_][\p{L}\p{N}_.+-]*$/u.test(name) ? name : undefined;
  } catch (error) {
    if (error instanceof PastLimit) return undefined;
    throw error;
  }
}
