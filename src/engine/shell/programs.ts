import { byName } from './call.ts';
import { DOWNLOAD, UNKNOWN } from './marks.ts';
import { publishes } from './publishers.ts';
import { BUILTINS } from './rows/builtins.ts';
import { CONTROL } from './rows/control.ts';
import { EDITORS } from './rows/editors.ts';
import { FILES } from './rows/files.ts';
import { FIND } from './rows/find.ts';
import { FORMATTERS } from './rows/formatters.ts';
import { GIT } from './rows/git.ts';
import { INTERPRETERS } from './rows/interpreters.ts';
import { PACKAGES } from './rows/packages.ts';
import { READERS } from './rows/readers.ts';
import { TASKS } from './rows/tasks.ts';
import { TRANSFERS } from './rows/transfers.ts';
import { WINDOWS } from './rows/windows.ts';
import { WRAPPERS } from './rows/wrappers.ts';
import { derivedFrom, emit, nested, type Scope, spend } from './scope.ts';

/** A program has one row among them all. */
export const TABLES = [
  BUILTINS,
  CONTROL,
  EDITORS,
  FILES,
  FIND,
  FORMATTERS,
  GIT,
  INTERPRETERS,
  PACKAGES,
  READERS,
  TASKS,
  TRANSFERS,
  WINDOWS,
  WRAPPERS,
];

const PROGRAMS = new Map(TABLES.flatMap((table) => [...byName(table)]));

/** `/usr/bin/python3.12`, `prettier@3` and `git.exe` are `python`, `prettier` and `git`. */
const programName = (word: string): string =>
  word
    .slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1)
    .replace(/(?<=.)@.*|\.(?:exe|cmd|bat|cjs)$/s, '')
    .replace(/^python[\d.]+$/, 'python');

/** Records what a program would do, and gives what it prints. */
export function startProgram(argv: string[], scope: Scope, stdin: string): string {
  const [word, ...args] = argv;
  if (word === undefined) return '';
  spend(scope, argv.length + stdin.length / 1000);
  if (word.includes(DOWNLOAD)) emit(scope, { kind: 'hazard', hazard: 'download-to-shell' });
  const program = programName(word);
  if (publishes(program, args)) emit(scope, { kind: 'publish', program });
  const row = PROGRAMS.get(program);
  if (!row) emit(scope, { kind: 'unknown' });
  const start = (inner: string[], innerScope = scope, input = stdin): string =>
    nested(scope, () => startProgram(inner, innerScope, input));
  return row?.({ args, stdin, scope, start }) ?? (row ? derivedFrom(stdin) : UNKNOWN);
}
