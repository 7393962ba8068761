import { posix } from 'node:path';
import { affect, byName, inFolder, landing, type Rows, somethingIn } from '../call.ts';
import type { GitAct } from '../effects.ts';
import { EVERY_FOLDER, isExact, markedGlob, UNKNOWN } from '../marks.ts';
import { type Options, readOptions } from '../options.ts';
import { emit, locate, type Scope } from '../scope.ts';
import { lookUp } from '../variables.ts';
import { move } from './files.ts';
import { foundIn } from './readers.ts';

/** Gives what the subcommand does to the repository, having recorded any paths that it names. */
// biome-ignore lint/suspicious/noConfusingVoidType: most subcommands only name paths, and so return nothing
type Subcommand = (options: Options, scope: Scope) => GitAct | void;

const VALUED: Record<string, string> = {
  commit: 'm F C c message file author date',
  checkout: 'b B orphan',
  switch: 'c C create',
  restore: 's source',
  stash: 'm message',
  clean: 'e exclude',
  push: 'o push-option',
  clone: 'b o c branch depth origin',
  worktree: 'b B',
  config: 'f file type',
  grep: 'e f A B C',
  log: 'S G L n grep author output',
  diff: 'S G output',
  tag: 'm F',
  archive: 'o output',
  'format-patch': 'o',
};

/** In a pathspec a star also crosses folders. */
const pathspecs = (specs: string[]): string[] =>
  specs
    .filter((spec) => !/^:[!^(]/.test(spec))
    .map((spec) => spec.replace(/^:\/$/, '.'))
    .map((spec) => (/^[^/]*\*[^/]*$/.test(spec) ? `${EVERY_FOLDER}/${markedGlob(spec)}` : markedGlob(spec)));

const exists = (path: string, scope: Scope): boolean => scope.run.world.disk.kind(locate(path, scope)) !== undefined;

/** Tells a path from a revision. A deleted file is known by its extension. */
const isPath = (word: string, scope: Scope): boolean =>
  word !== '' && (/\.[a-z]{2,4}$/.test(word) || exists(word, scope));

const checkout: Subcommand = (options, scope) => {
  const { operands, beforeDashes } = options;
  const branches = options.has('b B orphan');
  const paths = operands.slice(beforeDashes ?? (isPath(operands[0] ?? '', scope) && !branches ? 0 : 1));
  if (paths.length > 0) return affect(scope, 'discard', pathspecs(paths));
  if (options.has('f force B')) return 'destroy';
  return operands.length > 0 ? 'update' : undefined;
};

const stash: Subcommand = ({ operands, beforeDashes, has }, scope) => {
  const [verb = 'push', ...paths] = beforeDashes === 0 ? ['push', ...operands] : operands;
  if (/^(?:drop|clear)$/.test(verb)) return 'destroy';
  if (/^(?:pop|apply|branch)$/.test(verb)) return 'update';
  if (!/^(?:push|save)$/.test(verb)) return;
  if (verb === 'push' && paths.length > 0) return affect(scope, 'discard', pathspecs(paths));
  // Untracked files include new tests and the mission's own records.
  return has('u a include-untracked all') ? 'destroy' : 'stash';
};

const destroysIf = (condition: unknown): GitAct | undefined => (condition ? 'destroy' : undefined);
const verbIs = ({ operands: [verb = ''] }: Options, verbs: string): boolean => verbs.split(' ').includes(verb);

const SUBCOMMANDS = byName<Subcommand>({
  commit: ({ has }) => (has('dry-run') ? undefined : has('amend') ? 'destroy' : 'commit'),
  push: ({ has, operands }) => {
    if (has('n dry-run')) return;
    const forced = has('f d force force-with-lease delete mirror prune') || operands.some((ref) => /^[+:]/.test(ref));
    return forced ? 'force-push' : 'push';
  },
  reset: ({ has, operands, beforeDashes }, scope) => {
    const [target = 'HEAD'] = operands;
    const movesHead = operands.length === 1 && (beforeDashes ?? 1) === 1 && !/^(?:HEAD|@)$/.test(target);
    return destroysIf(has('hard merge keep') || (movesHead && isExact(target) && !isPath(target, scope)));
  },
  clean: ({ has }) => destroysIf(!has('n dry-run')),
  rebase: ({ has }) => (has('abort quit show-current-patch') ? undefined : 'destroy'),
  'filter-branch filter-repo prune update-ref': ({ has }) => destroysIf(!has('n dry-run analyze')),
  reflog: (options) => destroysIf(verbIs(options, 'expire delete')),
  gc: ({ values }) => destroysIf(values('prune').some((age) => /^(?:now|all)$/.test(age))),
  branch: ({ has }) => destroysIf(has('D M C f force')),
  tag: ({ has }) => destroysIf(has('d f delete force')),
  checkout,
  switch: ({ has, operands }) =>
    destroysIf(has('f C force discard-changes')) ?? (operands.length > 0 ? 'update' : undefined),
  restore: ({ has, operands }, scope) => {
    if (!has('S staged') || has('W worktree')) affect(scope, 'discard', pathspecs(operands));
  },
  stash,
  pull: ({ has, values }) => (has('r rebase') && !values('rebase').includes('false') ? 'destroy' : 'update'),
  'merge cherry-pick revert am': () => 'update',
  apply: ({ has }) => (has('check stat numstat summary cached') && !has('apply') ? undefined : 'update'),
  rm: ({ has, operands }, scope) => affect(scope, 'remove', has('n dry-run cached') ? [] : pathspecs(operands)),
  mv: (options, scope) => (options.has('n dry-run') ? undefined : move(options, scope)),
  clone: ({ operands: [source = '', folder] }, scope) =>
    affect(scope, 'write', [somethingIn(folder ?? landing(source.replace(/\.git$/, ''), '.'))]),
  worktree: (options, scope) => {
    if (verbIs(options, 'add')) affect(scope, 'write', options.operands.slice(1, 2).map(somethingIn));
    if (verbIs(options, 'remove')) affect(scope, 'remove', options.operands.slice(1));
  },
  config: (options, scope) => {
    const sets = options.operands.length > 1 && !options.has('get get-all get-regexp') && !verbIs(options, 'get');
    if (!sets && !options.has('unset unset-all remove-section')) return;
    const usual = options.has('global system') ? `${lookUp('HOME', scope).join()}/.gitconfig` : '.git/config';
    affect(scope, 'write', [options.values('f file')[0] ?? usual]);
  },
  'show diff log blame cat-file': ({ operands, has, values }, scope) => {
    affect(scope, 'write', values('output'));
    const namesOnly = has('stat name-only name-status oneline quiet') && !has('p');
    affect(scope, 'read', namesOnly ? [] : pathspecs(operands).map((operand) => operand.replace(/^[^:/]*:/, '')));
  },
  archive: ({ values }, scope) => affect(scope, 'write', values('o output')),
});

function topLevel(scope: Scope): string {
  for (let folder = scope.cwd; isExact(folder) && folder !== '/'; folder = posix.dirname(folder)) {
    if (exists(`${folder}/.git`, scope)) return folder;
  }
  return UNKNOWN;
}

function output(name: string, options: Options, scope: Scope): string {
  if (name === 'rev-parse' && options.has('show-toplevel')) return topLevel(scope);
  if (name === 'ls-files') return foundIn(pathspecs(options.operands).map(located), scope);
  if (name === 'diff' && options.has('name-only')) {
    const paths = options.operands.filter((word) => isPath(word, scope));
    return foundIn(pathspecs(paths).map(located), scope);
  }
  if (name === 'grep' && options.has('l')) return foundIn(pathspecs(options.operands.slice(1)).map(located), scope);
  return UNKNOWN;
}

/** Git prints paths relative to the current folder, which a leading mark would leave open. */
const located = (path: string): string => (path.startsWith('/') ? path : `./${path}`);

export const GIT: Rows = {
  git: (call) => {
    const leading = readOptions(call.args, 'C c git-dir work-tree', true);
    const [name = '', ...args] = leading.operands;
    const scope = inFolder(call.scope, leading.values('C work-tree'));
    const options = readOptions(args, Object.hasOwn(VALUED, name) ? VALUED[name] : '');
    if (options.has('help') || args[0] === '-h') return;
    const act = SUBCOMMANDS.get(name)?.(options, scope);
    if (act) emit(scope, { kind: 'git', path: scope.cwd, act, name });
    return output(name, options, scope);
  },
};
