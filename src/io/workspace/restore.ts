import type { Stats } from 'node:fs';
import { chmod, cp, mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isCredential } from '../../engine/guard/credentials.ts';
import { onDisk, parentsOf, pathList, type RawPath, readable, type Store, storeGit } from '../git/git.ts';
import { type Difference, differences } from './diff.ts';
import { inspect } from './inspect.ts';
import { modesIn } from './modes.ts';
import { standInsAmong } from './stand-ins.ts';
import { takeSnapshot, withDraftIndex } from './take-snapshot.ts';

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

/**
 * Git keeps only whether a file is executable. This gives each file, and each folder that comes back with one, a function
 * from the mode that git makes to the right one.
 */
function modesToRestore(store: Store, from: string, paths: RawPath[]): Map<RawPath, (made: number) => number> {
  const recorded = modesIn(store, from);
  const now = (path: RawPath): Stats | undefined => inspect(onDisk(store.root, path), { mustRead: false });
  const folders = paths.flatMap(parentsOf).filter((folder) => !now(folder)?.isDirectory());
  return new Map(
    [...paths, ...folders].map((path) => {
      // Release 0.1 recorded no modes. A file that is private now, or holds credentials, then comes back private.
      const isPrivate = isCredential(readable(path)) || ((now(path)?.mode ?? 0o77) & 0o77) === 0;
      return [path, (made) => recorded.get(path) ?? (isPrivate ? made & 0o700 : made)];
    }),
  );
}

export async function restoreFrom(
  store: Store,
  from: string,
  paths: readonly string[],
  keepDir: string,
): Promise<string[]> {
  const changed = await differences(store, from, (await takeSnapshot(store)).tree);
  if (!changed)
    throw new Error(`Snapshot ${from} is no longer stored, so nothing was restored. Undo the change by hand.`);
  // Only names that git reported are touched, so no given path can lead outside the project.
  const wanted = new Set(paths);
  const asked = changed.filter(({ change }) => wanted.has(change.path));
  const standIns = await standInsAmong(
    store,
    asked.flatMap(({ was, change }) => [was, change.blob ?? was]),
  );
  const mustStay = ({ was, change }: Difference): boolean => {
    const now = standIns.get(change.blob ?? '');
    // A stand-in has no content to put back, and a large file has no other copy.
    if (standIns.has(was) || now === 'large') return true;
    // Moving a new file aside would put its secret among the records.
    return now === 'secret' && change.kind === 'added';
  };
  const undone = asked.filter((each) => !mustStay(each));
  const returning = undone.filter(({ change }) => change.kind !== 'added').map(({ raw }) => raw);
  const modes = modesToRestore(store, from, returning);

  await withDraftIndex(store, async (index) => {
    await storeGit(store, ['read-tree', from], { index });
    for (const { raw } of undone) {
      const inTheWay = obstacle(store.root, raw);
      if (inTheWay !== undefined) await displace(store.root, inTheWay, keepDir);
    }
    // Without --force, git refuses to overwrite a file that someone has saved since it was displaced.
    await storeGit(store, ['checkout-index', '-z', '--stdin'], { index, input: pathList(returning) });
  });
  for (const [path, modeOf] of modes) {
    const stats = inspect(onDisk(store.root, path));
    if (stats && !stats.isSymbolicLink()) await chmod(onDisk(store.root, path), modeOf(stats.mode) & 0o7777);
  }
  return asked.filter(mustStay).map(({ change }) => change.path);
}
