import { affect, byName, type Call, inFolder, isFolder, landing, type Rows, somethingIn } from '../call.ts';
import type { GitAct } from '../effects.ts';
import { HISTORY, isExact, UNKNOWN } from '../marks.ts';
import { type Options, readOptions } from '../options.ts';
import { emit, type Scope } from '../scope.ts';
import { lookUp } from '../variables.ts';
import { move } from './files.ts';
import { discard, isPath, located, named, pathspecs, takeWork, topLevel } from './git-paths.ts';
import { foundIn } from './readers.ts';

/** Gives what the subcommand does to the repository, having recorded any paths that it names. */
// biome-ignore lint/suspicious/noConfusingVoidType: most subcommands only name paths, and so return nothing
type Subcommand = (options: Options, scope: Scope, call: Call) => GitAct | void;

const VALUED: Record<string, string> = {
  commit: 'm F C c t S? u? message file author date fixup squash trailer cleanup template reuse-message',
  checkout: 'b B orphan',
  switch: 'c C create orphan',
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

function switchTo(scope: Scope, target = 'HEAD', branch?: string): undefined {
  emit(scope, { kind: 'switch', path: scope.cwd, target, branch });
}

/** `creates` names the options that make a branch. */
function switchBranch({ operands: [target], has, values }: Options, scope: Scope, creates: string): undefined {
  const [branch] = values(creates);
  if (has('d detach orphan')) switchTo(scope, UNKNOWN);
  else if (target !== undefined || branch !== undefined) switchTo(scope, target, branch);
}

const checkout: Subcommand = (options, scope) => {
  const { operands, beforeDashes, has } = options;
  const [first = ''] = operands;
  // A name that the text doesn't give is a file far more often than a branch.
  const startsWithPath = !has('b B orphan') && (isPath(first, scope) || !isExact(first));
  const paths = named(options, operands.slice(beforeDashes ?? (startsWithPath ? 0 : 1)));
  if (paths.length > 0 || has('p patch')) return discard(scope, paths.length > 0 ? paths : ['.']);
  return has('f force B') ? 'destroy' : switchBranch(options, scope, 'b');
};

const stash: Subcommand = (options, scope) => {
  const { operands, beforeDashes, has } = options;
  const [verb = 'push', ...rest] = beforeDashes === 0 ? ['push', ...operands] : operands;
  if (/^(?:drop|clear)$/.test(verb)) return 'destroy';
  if (verb === 'branch') switchTo(scope, UNKNOWN);
  if (/^(?:pop|apply|branch)$/.test(verb)) return 'update';
  if (!/^(?:push|save)$/.test(verb)) return;
  const paths = verb === 'push' ? named(options, rest) : [];
  const takesUntracked = has('u a include-untracked all');
  if (paths.length > 0) return discard(scope, paths, takesUntracked ? 'untracked' : 'tracked');
  // Untracked files include new tests and the mission's own records.
  if (takesUntracked) return 'destroy';
  takeWork(scope, 'drop', 'tracked');
  return 'update';
};

const commit: Subcommand = (options, scope) => {
  const { has } = options;
  if (has('dry-run')) return;
  if (has('amend')) return 'destroy';
  const paths = named(options, options.operands);
  if (paths.length > 0 || has('a all p patch')) takeWork(scope, 'commit', 'tracked', paths);
  if (paths.length === 0 || has('i include')) takeWork(scope, 'commit', 'staged');
  return 'commit';
};

const add: Subcommand = (options, scope) => {
  const { has } = options;
  const paths = named(options, options.operands);
  if (has('n dry-run') || (paths.length === 0 && !has('A all u update p patch'))) return;
  takeWork(scope, 'commit', has('u update p patch') ? 'tracked' : 'untracked', paths);
};

const merge: Subcommand = ({ has }, scope) => {
  if (has('abort skip')) takeWork(scope, 'abort', 'tracked');
  if (has('continue')) takeWork(scope, 'commit', 'staged');
  return 'update';
};

const submodule: Subcommand = (options, scope, call) => {
  if (verbIs(options, 'foreach')) {
    const words = call.args.slice(call.args.indexOf('foreach') + 1);
    call.start(['sh', '-c', readOptions(words, '', true).operands.join(' ')], scope);
  }
  return destroysIf(verbIs(options, 'update deinit') && options.has('f force'));
};

const clean: Subcommand = ({ has, operands }, scope) => {
  if (has('n dry-run')) return;
  if (!has('X') || has('e exclude') || ![scope.cwd, ...operands].every(isExact)) return 'destroy';
  emit(scope, { kind: 'clean', path: scope.cwd, specs: operands });
};

const destroysIf = (condition: unknown): GitAct | undefined => (condition ? 'destroy' : undefined);
const verbIs = ({ operands: [verb = ''] }: Options, verbs: string): boolean => verbs.split(' ').includes(verb);

const SUBCOMMANDS = byName<Subcommand>({
  commit,
  'add stage': add,
  push: ({ has, operands }) => {
    if (has('n dry-run')) return;
    const forced = has('f d force force-with-lease delete mirror prune') || operands.some((ref) => /^[+:]/.test(ref));
    return forced ? 'force-push' : 'push';
  },
  'lfs subtree svn': (options) => (verbIs(options, 'push dcommit') && !options.has('dry-run') ? 'push' : undefined),
  'send-email': ({ has }) => (has('dry-run') ? undefined : 'push'),
  reset: ({ has, operands, beforeDashes }, scope) => {
    const [target = 'HEAD'] = operands;
    const movesHead = operands.length === 1 && (beforeDashes ?? 1) === 1 && !/^(?:HEAD|@)$/.test(target);
    return destroysIf(has('hard merge keep') || (movesHead && isExact(target) && !isPath(target, scope)));
  },
  clean,
  rebase: (options, scope, call) =>
    options.has('abort') ? merge(options, scope, call) : destroysIf(!options.has('quit show-current-patch')),
  'read-tree': ({ has }) => destroysIf(has('u') && has('reset') && !has('n dry-run')),
  'checkout-index': ({ has, operands }, scope) => {
    if (has('f force') && !has('prefix temp')) discard(scope, has('a all stdin') ? ['.'] : operands);
  },
  submodule,
  'filter-branch filter-repo prune update-ref': ({ has }) => destroysIf(!has('n dry-run analyze')),
  reflog: (options) => destroysIf(verbIs(options, 'expire delete drop') && !options.has('n dry-run')),
  gc: ({ values }) => destroysIf(values('prune').some((age) => /^(?:now|all)$/.test(age))),
  branch: ({ has, operands }, scope) => {
    if (has('m move') && operands.length === 1) switchTo(scope, 'HEAD', operands[0]);
    return destroysIf(has('D M C f force'));
  },
  bisect: (options, scope) => (verbIs(options, 'log view visualize terms help') ? undefined : switchTo(scope, UNKNOWN)),
  'symbolic-ref': ({ operands: [name, target] }, scope) =>
    name === 'HEAD' && target ? switchTo(scope, target) : undefined,
  tag: ({ has }) => destroysIf(has('d f delete force')),
  checkout,
  switch: (options, scope) =>
    destroysIf(options.has('f C force force-create discard-changes')) ?? switchBranch(options, scope, 'c create'),
  restore: (options, scope) => {
    if (!options.has('S staged') || options.has('W worktree')) discard(scope, named(options, options.operands));
  },
  stash,
  pull: ({ has, values }) => (has('r rebase') && !values('rebase').includes('false') ? 'destroy' : 'update'),
  'merge cherry-pick revert am': merge,
  apply: ({ has }, scope, { stdin }) => {
    if (has('check stat numstat summary cached') && !has('apply')) return;
    if (has('R reverse') && stdin.includes(HISTORY)) takeWork(scope, 'drop', 'tracked');
    return 'update';
  },
  rm: ({ has, operands }, scope) => {
    if (has('n dry-run cached') || operands.length === 0) return;
    affect(scope, 'remove', pathspecs(operands, scope));
    if (has('f force')) takeWork(scope, 'drop', 'tracked', operands);
  },
  mv: (options, scope) => {
    if (options.has('n dry-run')) return;
    move(options, scope);
    const sources = options.operands.slice(0, -1);
    const target = options.operands.at(-1) ?? '';
    const replaced = isFolder(target, scope) ? sources.map((source) => landing(source, target)) : [target];
    if (options.has('f force') && sources.length > 0) takeWork(scope, 'drop', 'untracked', replaced);
  },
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
    affect(
      scope,
      'read',
      namesOnly ? [] : pathspecs(operands, scope).map((operand) => operand.replace(/^[^:/]*:/, '')),
    );
  },
  archive: ({ values }, scope) => affect(scope, 'write', values('o output')),
});

function output(name: string, options: Options, scope: Scope): string {
  if (name === 'rev-parse' && options.has('show-toplevel')) return topLevel(scope);
  if (name === 'ls-files') return foundIn(pathspecs(options.operands, scope).map(located), scope);
  if (name === 'diff' && options.has('name-only')) {
    const paths = options.operands.filter((word) => isPath(word, scope));
    return foundIn(pathspecs(paths, scope).map(located), scope);
  }
  if (name === 'grep' && options.has('l'))
    return foundIn(pathspecs(options.operands.slice(1), scope).map(located), scope);
  return /^(?:show|cat-file|diff|archive)$/.test(name) ? HISTORY : UNKNOWN;
}

export const GIT: Rows = {
  'gh glab': ({ args: [noun = '', verb = ''], scope }) =>
    /^[pm]r$/.test(noun) && verb === 'checkout' ? switchTo(scope, UNKNOWN) : undefined,
  git: (call) => {
    const leading = readOptions(call.args, 'C c git-dir work-tree', true);
    const [name = '', ...args] = leading.operands;
    const scope = inFolder(call.scope, leading.values('C work-tree'));
    const options = readOptions(args, Object.hasOwn(VALUED, name) ? VALUED[name] : '');
    if (options.has('help') || args[0] === '-h') return;
    const act = SUBCOMMANDS.get(name)?.(options, scope, call);
    if (act) emit(scope, { kind: 'git', path: scope.cwd, act, name });
    return output(name, options, scope);
  },
};
