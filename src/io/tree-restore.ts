import { cp, mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { differences } from './tree-diff.ts';
import { onDisk, parentsOf, pathList, type RawPath, readable, type Store, storeGit } from './tree-git.ts';
import { inspect, takeSnapshot, withDraftIndex } from './tree-snapshot.ts';

/** What stands in a path's way: a file or link where one of its folders should be, or else whatever has its name. */
function obstacle(folder: string, path: RawPath): RawPath | undefined {
  const first = parentsOf(path).find((parent) => !inspect(onDisk(folder, parent))?.isDirectory()) ?? path;
  return inspect(onDisk(folder, first), { mustRead: false }) ? first : undefined;
}

async function displace(root: string, path: RawPath, keepDir: string): Promise<void> {
  let shelf = keepDir;
  for (let n = 2; obstacle(shelf, path) !== undefined; n++) shelf = join(keepDir, `again-${n}`);
  await mkdir(onDisk(shelf, parentsOf(path).at(-1) ?? ''), { recursive: true });
  await rename(onDisk(root, path), onDisk(shelf, path)).catch(async (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EXDEV') throw error;
    const source = join(root, readable(path));
    await cp(source, join(shelf, readable(path)), { recursive: true, verbatimSymlinks: true });
    await rm(source, { recursive: true });
  });
}

export async function restoreFrom(
  store: Store,
  from: string,
  paths: readonly string[],
  keepDir: string,
): Promise<void> {
  const changed = await differences(store, from, await takeSnapshot(store));
  if (!changed)
    throw new Error(`Snapshot ${from} is no longer stored, so nothing was restored. Undo the change by hand.`);
  // Only names that git reported are touched, so no given path can lead outside the project.
  const wanted = new Set(paths);
  const undone = changed.filter(({ change }) => wanted.has(change.path));
  const returning = undone.filter(({ change }) => change.kind !== 'added').map(({ raw }) => raw);

  await withDraftIndex(store, async (index) => {
    await storeGit(store, ['read-tree', from], { index });
    for (const { raw } of undone) {
      const inTheWay = obstacle(store.root, raw);
      if (inTheWay !== undefined) await displace(store.root, inTheWay, keepDir);
    }
    // Without --force, git refuses to overwrite a file that someone has saved since it was displaced.
    await storeGit(store, ['checkout-index', '-z', '--stdin'], { index, input: pathList(returning) });
  });
}
