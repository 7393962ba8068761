import { affect, type Call, lines, overwriteWith, printed } from '../call.ts';
import { oneOf, UNKNOWN } from '../marks.ts';
import { derivedFrom, nested, spend } from '../scope.ts';
import { lookUp } from '../variables.ts';
import { CMDLETS, callMethod, globbed, slashed } from './cmdlets.ts';
import { bind, type Value } from './parameters.ts';
import { type Argument, type Command, type Part, type Pipeline, parsePowerShell, type Word } from './syntax.ts';

type Shell = Pick<Call, 'scope' | 'start'>;

/** Past this many items, a loop is followed once with a vague one. */
const MAX_TURNS = 50;
const CONSTANTS = new Map([
  ['null', '/dev/null'],
  ['true', 'true'],
  ['false', 'false'],
]);
/** A backslash in what these are given belongs to another language. */
const SHELLS = /^(?:(?:ba|z|da)?sh|pwsh|powershell|cmd)$/;

/** Names have no case. Those that a Unix shell knows too are kept under its names. */
function variableKey(name: string): string {
  const lower = name.toLowerCase().replace(/^(?:script|global|local):/, '');
  if (/^(?:home|env:home|env:userprofile)$/.test(lower)) return 'HOME';
  if (/^env:(?:temp|tmp|tmpdir)$/.test(lower)) return 'TMPDIR';
  if (lower.startsWith('env:')) return name.slice('env:'.length);
  return lower === 'pwd' ? 'PWD' : `$${lower === 'psitem' ? '_' : lower}`;
}

const isBare = (argument: Argument = []): boolean => argument.flat().every(({ kind }) => kind === 'bare');

function expandPart(part: Exclude<Part, { kind: 'member' }>, shell: Shell): string[] {
  if ('text' in part) return [part.text];
  if (part.kind === 'variable') {
    const constant = CONSTANTS.get(part.name.toLowerCase());
    return constant ? [constant] : lookUp(variableKey(part.name), shell.scope);
  }
  const output = followScript(part.script, shell);
  return part.kind === 'group' ? lines(output) : [UNKNOWN];
}

function expandWord(word: Word, shell: Shell): string[] {
  let values: string[] | undefined;
  for (const [at, part] of word.entries()) {
    const before = word[at - 1];
    if (part.kind === 'member') {
      if (!/^(?:fullname|path)$/i.test(part.name)) values = [derivedFrom(values?.join() ?? '')];
      continue;
    }
    const next = expandPart(part, shell);
    const isMethod = part.kind === 'group' && before?.kind === 'bare' && before.text.includes('::');
    if (isMethod) values = [callMethod(before.text, next, shell)];
    else values = values ? [values.join(' ') + next.join(' ')] : next;
    spend(shell.scope, next.length / 10 + next.join().length / 100);
  }
  return values ?? [];
}

const expand = (argument: Argument, shell: Shell): string[] => argument.flatMap((word) => expandWord(word, shell));

function loop(name: string, items: string[], body: Argument[], shell: Shell): string {
  let output = '';
  for (const item of items.length > 0 && items.length <= MAX_TURNS ? items : [oneOf(items)]) {
    shell.scope.variables.set(variableKey(name), [item]);
    for (const [[part] = []] of body) output += part?.kind === 'block' ? followScript(part.script, shell) : UNKNOWN;
  }
  return output;
}

/** `foreach ($name in …) {…}`, or `… | ForEach-Object {…}`. */
function forEach(args: Argument[], shell: Shell, stdin: string): string {
  const [head] = args[0]?.[0] ?? [];
  const [first, ...stages] = head?.kind === 'group' ? (head.script[0]?.commands ?? []) : [];
  const [variable] = first?.args[0]?.[0] ?? [];
  if (!first || variable?.kind !== 'variable') return loop('_', lines(stdin), args, shell);
  const source = followScript([{ commands: [{ ...first, args: first.args.slice(2) }, ...stages] }], shell);
  return loop(variable.name, lines(source), args.slice(1), shell);
}

function runProgram(program: string, args: Argument[], shell: Shell, stdin: string): string {
  const { scope } = shell;
  const name = program.toLowerCase().replace(/^.*[\\/]/s, '');
  if (/^(?:foreach|foreach-object|%)$/.test(name)) return forEach(args, shell, stdin);
  if (name === 'return' || name === 'throw') return runCommand({ args, redirects: [], invoked: false }, shell, stdin);
  const values = args.map((argument): Value => {
    const [part] = argument[0] ?? [];
    return { items: expand(argument, shell), isName: part?.kind === 'bare' && /^-./.test(part.text) };
  });
  const words = values.flatMap(({ items }) => items);
  // Windows PowerShell has these two names for Invoke-WebRequest.
  const isWebAlias = /^(?:curl|wget)$/.test(name) && words.some((word) => /^-(?:uri|outfile|method)$/i.test(word));
  const cmdlet = CMDLETS.get(isWebAlias ? 'iwr' : name);
  const start: Call['start'] = (argv, inner = scope, input = stdin) => shell.start(argv, inner, input);
  if (cmdlet) {
    const parameters = bind(values, cmdlet.positions);
    return parameters.has('whatif') ? '' : cmdlet.run({ ...parameters, scope, stdin, start });
  }
  if (SHELLS.test(name.replace(/\.exe$/, ''))) return start([name, ...words]);
  const spelt = values.flatMap(({ items }, at) =>
    items.flatMap((item) => (isBare(args[at]) ? globbed(item, scope) : slashed(item, scope))),
  );
  return start([name, ...spelt]);
}

/** `if`, `try`, `function` and their kin pass for unknown programs, whose blocks are followed as arguments. */
function runCommand({ args, invoked }: Command, shell: Shell, stdin: string): string {
  const [first, ...rest] = args;
  if (!first) return stdin;
  const [part] = first[0] ?? [];
  const head = expand(first, shell);
  if (invoked || (part?.kind === 'bare' && !part.text.startsWith('[')))
    return runProgram(head.join(), rest, shell, stdin);
  const operands = rest.flatMap((argument) => expand(argument, shell));
  return operands.length > 0 ? derivedFrom(head.join() + operands.join()) : printed(head);
}

function followCommand(command: Command, shell: Shell, stdin: string): string {
  const { scope } = shell;
  spend(scope, 1);
  let output = runCommand(command, shell, stdin);
  for (const { operator, target } of command.redirects) {
    const paths = expandWord(target, shell).map((path) => slashed(path, scope));
    affect(scope, 'write', paths);
    if (/^[1*]?>$/.test(operator)) overwriteWith(output, paths, scope);
    if (/^[1*>]/.test(operator)) output = '';
  }
  return output;
}

function followScript(script: Pipeline[], shell: Shell): string {
  const followPipeline = ({ assigns, commands }: Pipeline): string => {
    const output = commands.reduce((input, command) => followCommand(command, shell, input), UNKNOWN);
    if (assigns === undefined) return output;
    const [, name, rest] = /\$([\w:]+)(.*)/.exec(assigns) ?? [];
    if (name) shell.scope.variables.set(variableKey(name), rest ? [UNKNOWN] : lines(output));
    return '';
  };
  return nested(shell.scope, () => script.map(followPipeline).join(''));
}

/** Records what PowerShell text would do, and gives what it prints. */
export function followPowerShell(text: string, shell: Shell): string {
  spend(shell.scope, text.length / 100);
  return followScript(parsePowerShell(text), shell);
}
