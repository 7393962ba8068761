import { accessSync, constants, existsSync, lstatSync, type Stats } from 'node:fs';
import { copyFile, mkdtemp, readdir, rename, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import {
  ensureStore,
  fields,
  onDisk,
  parentsOf,
  pathList,
  type RawPath,
  readable,
  type Store,
  storeGit,
} from './tree-git.ts';
import { isWatched, listFolder } from './tree-listing.ts';

const ABANDONED_AFTER_MS = 3_600_000;
/** File times come from a coarser clock than ours. */
const CLOCK_SLACK_MS = 50;
/** From this many files on, one pack is far quicker to write than an object file for each. */
const PACK_FROM = 500;

/** Undefined for what is gone or may not be read: either would make git give up on the whole snapshot. */
export function inspect(path: Buffer, { mustRead = true } = {}): Stats | undefined {
  try {
    const stats = lstatSync(path);
    if (mustRead && stats.isFile()) accessSync(path, constants.R_OK);
    return stats;
  } catch (error) {
    if (/^(?:ENOENT|ENOTDIR|EACCES|EPERM|ELOOP)$/.test((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

/** What the index must read again and what it must forget, to match the disk. */
async function survey(store: Store, index: string): Promise<{ fresh: RawPath[]; gone: RawPath[] }> {
  const { root } = store;
  const [listed, indexed, touched] = await Promise.all([
    listFolder(store, root),
    storeGit(store, ['ls-files', '-z'], { index }).then(fields),
    storeGit(store, ['diff-files', '-z', '--name-only'], { index }).then(fields),
  ]);
  const unchanged = new Set(indexed);
  for (const path of touched) unchanged.delete(path);

  const folders = new Map<RawPath, boolean>();
  const isRealFolder = (path: RawPath): boolean => {
    if (!folders.has(path)) folders.set(path, inspect(onDisk(root, path))?.isDirectory() === true);
    return folders.get(path) === true;
  };

  const fresh: RawPath[] = [];
  const present = new Set<RawPath>();
  listed.push('.mission/config.json');
  for (const entry of listed) {
    const path = entry.endsWith('/') ? entry.slice(0, -1) : entry;
    if (unchanged.has(path)) present.add(path);
    if (present.has(path) || !isWatched(path) || !parentsOf(path).every(isRealFolder)) continue;
    const stats = inspect(onDisk(root, path));
    if (stats?.isFile() || stats?.isSymbolicLink()) {
      present.add(path);
      fresh.push(path);
    } else if (stats?.isDirectory() && existsSync(join(root, readable(path), '.git'))) {
      const inside = await listFolder(store, join(root, readable(path)));
      // A submodule that is not checked out lists only itself.
      for (const name of inside) if (name !== './') listed.push(`${path}/${name}`);
    }
  }
  return { fresh, gone: indexed.filter((path) => !present.has(path)) };
}

async function writeTree(store: Store, index: string): Promise<string> {
  const update = async (paths: RawPath[], command: string[]): Promise<void> => {
    if (paths.length === 0) return;
    await storeGit(store, [...command, '-z', '--stdin'], { index, input: pathList(paths) });
  };
  const { fresh, gone } = await survey(store, index);
  const packed = fresh.length < PACK_FROM ? [] : ['-c', 'core.bigFileThreshold=1', '-c', 'pack.compression=1'];
  await update(gone, ['update-index', '--force-remove']);
  await update(fresh, [...packed, 'update-index', '--add', '--remove', '--replace']);
  return (await storeGit(store, ['write-tree'], { index })).toString().trim();
}

/** Git trusts the recorded size and time only of files older than the index, so the copy must keep the index's age. */
async function copyIndex(from: string, to: string): Promise<void> {
  if (!existsSync(from)) return;
  const { mtime } = await stat(from);
  await copyFile(from, to);
  await utimes(to, mtime, mtime);
}

async function sweep(drafts: string): Promise<void> {
  for (const name of await readdir(drafts)) {
    const born = Number.parseInt(name, 10);
    if (Date.now() - born > ABANDONED_AFTER_MS) await rm(join(drafts, name), { recursive: true, force: true });
  }
}

export async function withDraftIndex<T>(store: Store, use: (index: string) => Promise<T>): Promise<T> {
  const draft = await mkdtemp(join(store.gitDir, 'drafts', `${Date.now()}-`));
  return use(join(draft, 'index')).finally(() => rm(draft, { recursive: true, force: true }));
}

/** The shared index is only a cache. Each call works on a copy and renames it back, so there is no lock to go stale. */
function attempt(store: Store, { reuseIndex = true } = {}): Promise<string> {
  const shared = join(store.gitDir, 'index');
  const began = new Date(Date.now() - CLOCK_SLACK_MS);
  return withDraftIndex(store, async (index) => {
    if (reuseIndex) await copyIndex(shared, index);
    const id = await writeTree(store, index);
    // Dated at the start, so that a file edited while we read it is read again next time.
    await utimes(index, began, began);
    await rename(index, shared);
    return id;
  });
}

export async function takeSnapshot(store: Store): Promise<string> {
  await ensureStore(store);
  await sweep(join(store.gitDir, 'drafts'));
  // Git gives up if a file changes under it, which a second try mends, or if the index is damaged, which a third does.
  return attempt(store)
    .catch(() => attempt(store))
    .catch(() => attempt(store, { reuseIndex: false }));
}
