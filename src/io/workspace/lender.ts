// Whether the project's repository can be relied on to hold content that our store then need not.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { type Borrowed, borrowedBy, noteBorrowed } from '../git/borrowed.ts';
import { indexPath, runGit, runStoreGit, type Store } from '../git/git.ts';

export type Lender = Required<Borrowed> & { index: string };

/** Objects that are fetched on demand, and a `git gc` that may drop a commit soon after a rebase. */
const DOUBTFUL_SETTINGS = /^(?:extensions\.partialclone|remote\..*\.promisor|gc\.(?:.*\.)?reflogexpire\w*)$/m;
const PLACES = ['objects', 'index', 'logs/HEAD'].flatMap((name) => ['--git-path', name]);

/** Undefined unless the project is the whole of an ordinary SHA-1 repository with a commit. */
export async function lenderAt(root: string): Promise<Lender | undefined> {
  const [found, settings, autocrlf] = await Promise.all([
    runGit(root, ['rev-parse', '--show-prefix', ...PLACES, '--verify', 'HEAD']),
    runGit(root, ['config', '--list', '--name-only']),
    runGit(root, ['config', '--type=bool', '--default=false', 'core.autocrlf']),
  ]);
  const [prefix, ...rest] = found.stdout.toString().split('\n');
  const [objects = '', index = '', reflog = ''] = rest.map((path) => resolve(root, path));
  const commit = rest[3] ?? '';
  const isSound =
    found.ok &&
    prefix === '' &&
    /^[\da-f]{40}$/.test(commit) &&
    existsSync(reflog) &&
    !existsSync(join(objects, 'info', 'alternates')) &&
    autocrlf.stdout.toString().trim() === 'false' &&
    settings.ok &&
    !DOUBTFUL_SETTINGS.test(settings.stdout.toString());
  return isSound ? { objects, index, commit } : undefined;
}

/** With no index, the next snapshot stores every file. Earlier ones go on reading from the project. */
async function stopBorrowing(store: Store, { objects }: Borrowed): Promise<void> {
  await rm(indexPath(store), { force: true });
  noteBorrowed(store.gitDir, { objects });
}

/** Once the commit has left the branch, as after a rebase or a reset, git keeps its content only for a while. */
export async function checkLender(store: Store): Promise<void> {
  const borrowed = borrowedBy(store.gitDir);
  if (!borrowed?.commit) return;
  const isOnBranch = (await runGit(store.root, ['merge-base', '--is-ancestor', borrowed.commit, 'HEAD'])).ok;
  if (!isOnBranch || !existsSync(borrowed.objects)) await stopBorrowing(store, borrowed);
}

/** For when git could not read these trees: whether that is because borrowed content is gone. */
export async function noticeLoss(store: Store, trees: string[]): Promise<boolean> {
  const borrowed = borrowedBy(store.gitDir);
  if (!borrowed || (await runStoreGit(store, ['rev-list', '--objects', '--quiet', ...trees])).ok) return false;
  if (borrowed.commit) await stopBorrowing(store, borrowed);
  return true;
}
