import { existsSync } from 'node:fs';
import { readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { boundedPath, indexPath, packCommand, packFolder, type Store, storeGit } from '../git/git.ts';
import { renewAllowance } from './large-files.ts';
import { trimModes } from './modes.ts';

/** A lone pack holds the project's files as they once were, most of which are still wanted. */
async function hasPacksToFree(store: Store): Promise<boolean> {
  const folder = packFolder(store);
  const packs = existsSync(folder) ? (await readdir(folder)).filter((name) => name.endsWith('.pack')) : [];
  return packs.length > (existsSync(boundedPath(store.gitDir)) ? 1 : 0);
}

/** Not `git repack`, which gives up at the first object that is borrowed. */
async function repack(store: Store): Promise<void> {
  const folder = packFolder(store);
  const before = await readdir(folder);
  const args = packCommand(store, '--all', '--indexed-objects', '--missing=allow-any');
  const id = (await storeGit(store, args, { index: indexPath(store) })).toString().trim();
  // Sorted, so that a pack's index goes before the pack.
  for (const name of before.sort()) if (!name.includes(id)) await rm(join(folder, name), { force: true });
}

export async function keepOnly(store: Store, tree: string): Promise<void> {
  // Git keeps what a ref or the index leads to.
  await writeFile(join(store.gitDir, 'refs', 'kept'), `${tree}\n`);
  if (await hasPacksToFree(store)) await repack(store);
  await storeGit(store, ['prune'], { index: indexPath(store) });
  await writeFile(boundedPath(store.gitDir), '');
  trimModes(store, tree);
  renewAllowance(store);
}
