// Whether the project's repository can be relied on to hold content that our store then need not.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { borrowedBy, noteBorrowed } from '../git/borrowed.ts';
import { fields, indexPath, packCommand, runGit, runStoreGit, type Store } from '../git/git.ts';

export type Lender = { objects: string; index: string; commit: string };

/** Objects that are fetched on demand, and a `git gc` that may drop a commit soon after a rebase. */
const DOUBTFUL_SETTING = /^(?:extensions\.partialclone|remote\..*\.promisor|gc\.(?:.*\.)?reflogexpire\w*)(?:\n|$)/;
const PLACES = ['objects', 'index', 'logs/HEAD'].flatMap((name) => ['--git-path', name]);

/** Each setting is a name, then a line break and a value if it has one. The last of a name holds. */
function convertsLineEnds(settings: string[]): boolean {
  const setting = settings.findLast((each) => /^core\.autocrlf(?:\n|$)/.test(each));
  return !!setting && !/\n(?:false|no|off|0)?$/i.test(setting);
}

/** Undefined unless the project is the whole of an ordinary SHA-1 repository with a commit. */
export async function lenderAt(root: string): Promise<Lender | undefined> {
  const [found, config] = await Promise.all([
    runGit(root, ['rev-parse', '--show-prefix', ...PLACES, '--verify', 'HEAD']),
    runGit(root, ['config', '--list', '-z']),
  ]);
  const settings = fields(config.stdout);
  const [prefix, ...rest] = found.stdout.toString().split('\n');
  const [objects = '', index = '', reflog = ''] = rest.map((path) => resolve(root, path));
  const commit = rest[3] ?? '';
  const isSound =
    found.ok &&
    prefix === '' &&
    /^[\da-f]{40}$/.test(commit) &&
    existsSync(reflog) &&
    !existsSync(join(objects, 'info', 'alternates')) &&
    config.ok &&
    !convertsLineEnds(settings) &&
    !settings.some((setting) => DOUBTFUL_SETTING.test(setting));
  return isSound ? { objects, index, commit } : undefined;
}

export function noteStart({ gitDir }: Store, tree: string): void {
  const borrowed = borrowedBy(gitDir);
  if (borrowed?.commit) noteBorrowed(gitDir, { ...borrowed, tree });
}

/** With no index, the next snapshot stores every file. */
const dropIndex = (store: Store): Promise<void> => rm(indexPath(store), { force: true });

/** Takes our own copy once the commit has left the branch, as after a rebase: git then keeps it only for a while. */
export async function checkLender(store: Store): Promise<void> {
  const { objects = '', commit, tree } = borrowedBy(store.gitDir) ?? {};
  if (!commit) return;
  if (existsSync(objects) && (await runGit(store.root, ['merge-base', '--is-ancestor', commit, 'HEAD'])).ok) return;
  const copy = packCommand(store, '--revs', '--compression=1');
  const isCopied = tree && (await runStoreGit(store, copy, { objects, input: Buffer.from(`${tree}\n`) })).ok;
  if (!isCopied) await dropIndex(store);
  noteBorrowed(store.gitDir, { objects });
}

/** For when git could not compare these trees: whether that is because some of their content is gone. */
export async function noticeLoss(store: Store, trees: string[]): Promise<boolean> {
  const isWhole = async (roots: string[]): Promise<boolean> =>
    (await runStoreGit(store, ['rev-list', '--objects', '--quiet', ...roots], { index: indexPath(store) })).ok;
  if (await isWhole(trees)) return false;
  // Only if new snapshots would lack content too: a lost one may be asked for again and again.
  if (!(await isWhole(['--indexed-objects']))) await dropIndex(store);
  return true;
}
