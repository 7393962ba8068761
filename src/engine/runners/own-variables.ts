import { type Edit, edited, inInnerShell, wordsOf } from '../checks/pipes.ts';
import { shellQuoted } from '../shell/spelling.ts';
import { type Command, forEachChild, parseScript, type SyntaxNode } from '../shell/syntax.ts';
import { type Request, withOptions } from './requests.ts';

/** Any other program's `NAME=value` may be meant for a container or another machine. */
const SETS_VARIABLES = /^(?:export|env|(?:npx )?cross-env) /;

function editsOf(command: Command, requests: Request[]): Edit[] {
  const args = SETS_VARIABLES.test(`${wordsOf(command).join(' ')} `) ? command.args : [];
  return [...command.prefix, ...args].flatMap((part) => {
    const [, name = '', value = ''] = ('text' in part && /^(\w+)=(.*)/s.exec(part.text)) || [];
    const request = requests.find((each) => each.name === name);
    if (!request) return [];
    const pos = part.pos + name.length + 1;
    const added = /^["']*$/.test(value) ? withOptions(request) : `${request.options} `;
    return { pos, end: pos, text: shellQuoted(added) };
  });
}

/** The same command, which keeps Mission's requests where it sets their variables itself. */
export function keepingRequests(command: string, requests: Request[]): string {
  const edits: Edit[] = [];
  const visit = (node: SyntaxNode): void => {
    // Inside backticks, places are not those of the source.
    if (node.type === 'CommandExpansion' && command[node.pos] === '`') return;
    if (node.type === 'Command')
      edits.push(...editsOf(node, requests), ...inInnerShell(node, (script) => keepingRequests(script, requests)));
    forEachChild(node, visit);
  };
  visit(parseScript(command));
  return edited(command, edits);
}
