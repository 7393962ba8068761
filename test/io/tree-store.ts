import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, renameSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const inStore = (store: string, cwd: string, args: string[], input?: string) =>
  execFileSync('git', args, {
    cwd,
    input,
    env: { PATH: process.env.PATH, GIT_DIR: join(store, 'trees.git'), GIT_WORK_TREE: cwd },
    encoding: 'latin1',
    stdio: 'pipe',
  });

/** Every object in a store, with its id. */
export const storedObjects = (store: string) => inStore(store, store, ['cat-file', '--batch', '--batch-all-objects']);

/** A snapshot of these files as release 0.1.0 stored one: whole, through `index`, in a store with no format file. */
export function releasedSnapshot(root: string, store: string, paths: string[]) {
  const gitDir = join(store, 'trees.git');
  if (!existsSync(gitDir)) execFileSync('git', ['init', '-q', '--bare', '--template=', gitDir]);
  mkdirSync(join(gitDir, 'drafts'), { recursive: true });
  inStore(store, root, ['update-index', '--add', '--stdin'], paths.map((path) => `${path}\n`).join(''));
  return inStore(store, root, ['write-tree']).trim();
}

/** A snapshot of every file as release 0.3.0 stored one, whatever its size. */
export function unboundedSnapshot(root: string, store: string) {
  const gitDir = join(store, 'trees.git');
  releasedSnapshot(root, store, []);
  inStore(store, root, ['-c', 'core.bigFileThreshold=16m', 'add', '.']);
  const tree = inStore(store, root, ['write-tree']).trim();
  renameSync(join(gitDir, 'index'), join(gitDir, 'index-2'));
  writeFileSync(join(gitDir, 'format-2'), '');
  return tree;
}

/** The size of all that a store holds, before compression. */
export const storedBytes = (store: string) =>
  inStore(store, store, ['cat-file', '--batch-check=%(objectsize)', '--batch-all-objects'])
    .split('\n')
    .reduce((sum, size) => sum + Number(size), 0);

export const MIB = 1024 ** 2;
export const GIB = 1024 ** 3;

/** A file of this size that takes no room on the disk. */
export function sparse(path: string, bytes: number) {
  appendFileSync(path, '');
  truncateSync(path, bytes);
}

export const venvAt = (folder: string) => ({
  [`${folder}/pyvenv.cfg`]: 'home = /usr/bin\n',
  [`${folder}/bin/pip`]: 'installed',
  [`${folder}/lib/python3.12/site-packages/pip/__init__.py`]: 'installed',
});
