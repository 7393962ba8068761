import { affect, type Call, type Row, type Rows } from '../call.ts';
import { DOWNLOAD, UNKNOWN } from '../marks.ts';
import { readOptions } from '../options.ts';
import { emit, type Scope, spend, subshell } from '../scope.ts';
import { parseScript } from '../syntax.ts';

export function runScript(text: string, scope: Scope, stdin: string): string {
  spend(scope, text.length / 100);
  return scope.run.follow(parseScript(text), scope, stdin);
}

/** A program in another language, or in a file, is not read: what it writes is left to the tree audit. */
function runUnread(source: string, scope: Scope): void {
  emit(scope, source.startsWith(DOWNLOAD) ? { kind: 'hazard', hazard: 'download-to-shell' } : { kind: 'unknown' });
}

const shell: Row = ({ args, stdin, scope }) => {
  const options = readOptions(args, 'o O', true);
  const [first, , ...rest] = options.operands;
  if (options.has('n version help')) return;
  const child = subshell(scope);
  child.variables.set('@', rest);
  if (options.has('c')) return runScript(first ?? '', child, stdin);
  if (first === undefined || first === '-' || options.has('s')) return runScript(stdin, child, UNKNOWN);
  runUnread(first, scope);
};

/** `inline` names the options that supply the program. With none, and no file, the program is the input. */
function interpret({ args, stdin, scope }: Call, inline: string, valued: string): string[] {
  const options = readOptions(args, `${inline} ${valued}`, true);
  const [file = '-'] = options.operands;
  runUnread(options.values(inline)[0] ?? (file === '-' ? stdin : file), scope);
  return options.has(inline) ? [] : options.operands;
}

const perl: Row = (call) => {
  const valued = 'I r i? M? m? F? C?';
  interpret(call, 'e E', valued);
  const options = readOptions(call.args, `e E ${valued}`, true);
  const files = options.operands.slice(options.has('e E') ? 0 : 1);
  if (options.has('i n p')) affect(call.scope, options.has('i') ? 'write' : 'read', files);
};

export const INTERPRETERS: Rows = {
  'sh bash zsh dash ksh': shell,
  eval: ({ args, stdin, scope }) => runScript(args.join(' '), scope, stdin),
  trap: ({ args: [action = ''], scope }) => void runScript(action, subshell(scope), UNKNOWN),
  'source .': ({ args: [file = ''], stdin, scope }) => {
    affect(scope, 'load', [file]);
    runUnread(file === '/dev/stdin' ? stdin : file, scope);
  },
  'perl ruby': perl,
  php: (call) => {
    const argv = interpret(call, 'r', 'd c');
    if (/(?:^|\/)vendor\/bin\//.test(argv[0] ?? '')) return call.start(argv);
  },
  'python py': (call) => {
    const module = call.args.indexOf('-m');
    const isModule = module >= 0 && call.args.slice(0, module).every((arg) => /^-[^c]*$/.test(arg));
    if (isModule) return call.start(call.args.slice(module + 1));
    interpret(call, 'c', 'W X');
  },
  'node tsx': (call) => {
    if (call.args[0] === '--test' && !call.args.includes('--test-update-snapshots')) return;
    const argv = interpret(call, 'e p eval print', 'r require import loader input-type env-file');
    // Only a script that could be a known program is followed: a project's own `rm.js` or `install` is not one.
    const isProgram = /(?:^|[\\/])(?:(?:mission[\w-]*|phase-guard)\.cjs|\.?bin[\\/][\w.-]+)$/.test(argv[0] ?? '');
    if (isProgram && !call.args.some((arg) => arg === '--check' || arg === '-c')) return call.start(argv);
  },
};
