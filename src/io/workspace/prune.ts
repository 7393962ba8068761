import { existsSync } from 'node:fs';
import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { boundedPath, indexPath, type Store, storeGit } from '../git/git.ts';
import { renewAllowance } from './large-files.ts';
import { keepOnlyModesOf } from './modes.ts';

/** A lone pack holds the project's files as they once were, most of which are still wanted. */
async function hasPacksToFree({ gitDir }: Store): Promise<boolean> {
  const folder = join(gitDir, 'objects', 'pack');
  const packs = existsSync(folder) ? (await readdir(folder)).filter((name) => name.endsWith('.pack')) : [];
  return packs.length > (existsSync(boundedPath(gitDir)) ? 1 : 0);
}

export async function keepOnly(store: Store, tree: string): Promise<void> {
  // Git keeps what a ref or the index leads to.
  const options = { index: indexPath(store) };
  await writeFile(join(store.gitDir, 'refs', 'kept'), `${tree}\n`);
  if (await hasPacksToFree(store))
    await storeGit(store, ['repack', '-adnq', '--window=0', '--no-write-bitmap-index'], options);
  await storeGit(store, ['prune'], options);
  await writeFile(boundedPath(store.gitDir), '');
  keepOnlyModesOf(store, tree);
  renewAllowance(store);
}
