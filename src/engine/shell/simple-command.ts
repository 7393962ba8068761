import { affect, overwriteWith } from './call.ts';
import { UNKNOWN } from './marks.ts';
import { startProgram } from './programs.ts';
import { derivedFrom, type Scope, subshell } from './scope.ts';
import type { Assignment, Command, Redirection } from './syntax.ts';
import { lookUp } from './variables.ts';
import { expandText, expandWord } from './words.ts';

/** Applies redirections around `work`, which takes the input and gives the output. */
export function redirected(
  redirects: readonly Redirection[],
  scope: Scope,
  stdin: string,
  work: (stdin: string) => string,
): string {
  let input = stdin;
  let silenced = false;
  let replaced: string[] = [];
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') {
      input = expandText({ text: '', value: redirect.body.text, parts: redirect.body.parts }, scope);
    } else if (redirect.target && redirect.type === 'HereString') {
      input = expandText(redirect.target, scope);
    } else if (redirect.target) {
      const targets = expandWord(redirect.target, scope);
      if (redirect.operator.startsWith('<')) input = derivedFrom(targets.join());
      else silenced ||= redirect.descriptor === undefined;
      if (redirect.operator.endsWith('&') && /^\d*-?$/.test(targets.join())) continue;
      affect(scope, redirect.operator === '<' ? 'read' : 'write', targets);
      if (/^&?>\|?$/.test(redirect.operator)) replaced = replaced.concat(targets);
    }
  }
  const output = work(input);
  overwriteWith(output, replaced, scope);
  return silenced ? '' : output;
}

function assignedValue({ name, value, append, index }: Assignment, scope: Scope): string[] {
  if (value.type === 'ArrayValue') {
    const elements = value.elements.flatMap((word) => expandWord(word, scope));
    return append ? [...lookUp(name, scope), ...elements] : elements;
  }
  const text = expandText(value, scope);
  if (index) return [UNKNOWN];
  return [append ? lookUp(name, scope).join(' ') + text : text];
}

/** A function is hidden while it runs, so one that calls itself is followed once. */
function callFunction([name = '', ...args]: string[], scope: Scope, stdin: string): string | undefined {
  const { functions, follow } = scope.run;
  const body = functions.get(name);
  if (!body) return undefined;
  const outer = lookUp('@', scope);
  functions.delete(name);
  scope.variables.set('@', args);
  const output = follow(body, scope, stdin);
  scope.variables.set('@', outer);
  functions.set(name, body);
  return output;
}

export function followCommand(command: Command, scope: Scope, stdin: string): string {
  const assign = (assignment: Assignment, target: Scope): void => {
    target.variables.set(assignment.name, assignedValue(assignment, target));
  };
  const argv = (command.name ? [command.name, ...command.args] : []).flatMap((arg) => {
    if (arg.type === 'Word') return expandWord(arg, scope);
    assign(arg, scope);
    return [];
  });
  const settings = command.prefix.filter((item) => item.type === 'Assignment');
  // Assignments before a program hold for it alone, but a builtin acts on this very shell: `IFS= read line`.
  const isOwnShell = settings.length === 0 || /^(?:read|cd|pushd|eval|)$/.test(argv[0] ?? '');
  const inner = isOwnShell ? scope : subshell(scope);
  for (const setting of settings) assign(setting, inner);
  const start = (input: string): string => callFunction(argv, inner, input) ?? startProgram(argv, inner, input);
  return redirected(command.redirects, scope, stdin, start);
}
