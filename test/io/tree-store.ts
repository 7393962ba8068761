import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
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
  inStore(store, root, ['update-index', '--add', '--stdin'], `${paths.join('\n')}\n`);
  return inStore(store, root, ['write-tree']).trim();
}
