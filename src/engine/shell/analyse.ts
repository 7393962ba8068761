import type { Effect } from './effects.ts';
import { type Limit, MAX_CHARACTERS, MAX_STEPS, PastLimit } from './limits.ts';
import { oneOf, UNKNOWN } from './marks.ts';
import { startProgram } from './programs.ts';
import { join, nested, type Run, type Scope, spend, subshell, type World } from './scope.ts';
import { followCommand, redirected } from './simple-command.ts';
import { type For, forEachChild, parseScript, type SyntaxNode } from './syntax.ts';
import { expandText, expandWord } from './words.ts';

export type Language = 'bash' | 'powershell';
export type Analysis = { effects: Effect[] } | { pastLimit: Limit };

/** Follows each list of nodes as a path that may be the one taken. */
function branch(paths: (SyntaxNode | undefined)[][], scope: Scope, stdin: string): string {
  const ends = paths.map((nodes) => {
    const end = subshell(scope);
    for (const node of nodes) if (node) follow(node, end, stdin);
    return end;
  });
  join(scope, ends);
  return UNKNOWN;
}

function loop(node: For, scope: Scope, stdin: string): string {
  const values = node.wordlist?.flatMap((word) => expandWord(word, scope)) ?? [UNKNOWN];
  let output = '';
  for (const [index, value] of values.entries()) {
    // A long loop is harmless as often as not, so it finishes in one vague turn and is not refused.
    const hurried = scope.run.steps > MAX_STEPS / 20;
    scope.variables.set(node.name.value, [hurried ? oneOf(values.slice(index)) : value]);
    output += follow(node.body, scope, stdin);
    if (hurried) break;
  }
  return output;
}

function follow(node: SyntaxNode, scope: Scope, stdin: string): string {
  spend(scope, 1);
  switch (node.type) {
    case 'Command':
      return followCommand(node, scope, stdin);
    case 'Statement':
      return follow(node.command, node.background ? subshell(scope) : scope, stdin);
    case 'Script':
    case 'CompoundList':
      return nested(scope, () => node.commands.map((statement) => follow(statement, scope, stdin)).join(''));
    case 'Pipeline': {
      const alone = node.commands.length === 1;
      return node.commands.reduce((input, stage) => follow(stage, alone ? scope : subshell(scope), input), stdin);
    }
    case 'AndOr':
      return node.commands
        .map((command, index) =>
          node.operators[index - 1] === '||' ? branch([[command], []], scope, stdin) : follow(command, scope, stdin),
        )
        .join('');
    case 'Redirected':
      return redirected(node.redirects, scope, stdin, (input) => follow(node.command, scope, input));
    case 'Subshell':
      return follow(node.body, subshell(scope), stdin);
    case 'BraceGroup':
      return follow(node.body, scope, stdin);
    case 'If':
      follow(node.clause, scope, stdin);
      return branch([[node.then], ...node.elif.map((elif) => [elif.clause, elif.then]), [node.else]], scope, stdin);
    case 'Case':
      expandText(node.word, scope);
      return branch([...node.items.map((item) => [item.body]), []], scope, stdin);
    case 'For':
      return loop(node, scope, stdin);
    case 'Function':
      scope.run.functions.set(node.name.value, node.body);
      return '';
    default:
      forEachChild(node, (child) => follow(child, scope, stdin));
      return UNKNOWN;
  }
}

/** What a command line would read and write, found without running any of it. `cwd` is absolute. */
export function analyse(command: string, cwd: string, world: World, language: Language): Analysis {
  if (command.length > MAX_CHARACTERS) return { pastLimit: 'size' };
  const run: Run = {
    world,
    effects: new Map(),
    madeFolders: new Set(),
    functions: new Map(),
    steps: 0,
    depth: 0,
    follow,
  };
  const variables = new Map([
    ['HOME', [world.home]],
    ['TMPDIR', [world.temp]],
  ]);
  try {
    const scope = { run, cwd, variables };
    if (language === 'bash') follow(parseScript(command), scope, UNKNOWN);
    else startProgram(['pwsh', '-Command', command], scope, UNKNOWN);
  } catch (error) {
    if (error instanceof PastLimit) return { pastLimit: error.limit };
    // Chains such as `$((1+1+…))` nest in the tree though not in the text, and can exhaust the stack.
    if (error instanceof RangeError) return { pastLimit: 'nesting' };
    throw error;
  }
  return { effects: [...run.effects.values()] };
}
