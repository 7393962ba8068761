import { readdirSync, readlinkSync, rmdirSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fields, onDisk, parentsOf, pathList, type RawPath, rawPath, type Store, storeGit } from '../git/git.ts';
import { blobId, standInsAmong } from '../workspace/stand-ins.ts';
import { inspect } from '../workspace/take-snapshot.ts';
import { copyEntry, writeLink } from './copy-entry.ts';
import { isLeftOut, type Reserve } from './unrecorded.ts';

type Layer = { tree: string; paths: string[] };
type Texts = Record<string, string | null>;
export type Fill = (tree: string, layers: Layer[], texts?: Texts) => Promise<void>;
type Files = Map<RawPath, { mode: string; blob: string; bytes: number }>;
type ReserveFor = (path: RawPath, bytes: number) => void;

const LINK_MODE = '120000';
const FILE_MODE = '100644';
/** Files are dated by a clock that may lag a tick behind ours. */
const CLOCK_TICK_MS = 20;

export async function filesIn(store: Store, tree: string): Promise<Files> {
  const files: Files = new Map();
  for (const row of fields(await storeGit(store, ['ls-tree', '-r', '-l', '-z', tree]))) {
    const tab = row.indexOf('\t');
    const [mode = '', , blob = '', size] = row.slice(0, tab).split(/ +/);
    if (!isLeftOut(row.slice(tab + 1))) files.set(row.slice(tab + 1), { mode, blob, bytes: Number(size) });
  }
  return files;
}

function layOver(files: Files, paths: string[], source: Files): void {
  const folders = new Set([...files.keys()].flatMap(parentsOf));
  for (const path of paths.map(rawPath)) {
    const file = source.get(path);
    files.delete(path);
    if (!file) continue;
    // A file may take a folder's place, and a folder a file's.
    for (const parent of parentsOf(path)) files.delete(parent);
    if (folders.has(path)) for (const other of files.keys()) if (other.startsWith(`${path}/`)) files.delete(other);
    files.set(path, file);
  }
}

/** The texts as blobs in the store, so that git writes them as it does any file: never through a link. */
async function stored(store: Store, texts: Texts, present: Files): Promise<Files> {
  const files: Files = new Map();
  const blobs = new Set<string>();
  for (const [path, text] of Object.entries(texts)) {
    if (text === null) continue;
    const input = Buffer.from(text);
    const [blob, mode] = [blobId(input), present.get(rawPath(path))?.mode];
    if (!blobs.has(blob)) await storeGit(store, ['hash-object', '-w', '--no-filters', '--stdin'], { input });
    blobs.add(blob);
    files.set(rawPath(path), { mode: mode ?? FILE_MODE, blob, bytes: input.length });
  }
  return files;
}

async function layered(store: Store, tree: string, layers: Layer[], texts: Texts): Promise<Files> {
  const files = await filesIn(store, tree);
  for (const layer of layers) layOver(files, layer.paths, await filesIn(store, layer.tree));
  layOver(files, Object.keys(texts), await stored(store, texts, files));
  return files;
}

/** An emptied folder goes too: Python would import it as a package. */
function remove(folder: string, path: RawPath): void {
  const parents = parentsOf(path);
  // A check may have put a link in a folder's place.
  if (!parents.every((parent) => inspect(onDisk(folder, parent))?.isDirectory())) return;
  rmSync(onDisk(folder, path), { recursive: true, force: true });
  for (const parent of parents.reverse()) {
    if (readdirSync(onDisk(folder, parent)).some((name) => name !== '__pycache__')) return;
    rmSync(onDisk(folder, `${parent}/__pycache__`), { recursive: true, force: true });
    rmdirSync(onDisk(folder, parent));
  }
}

/** No snapshot has what a stand-in stands for, so that is the project's file as it is now. */
async function write(store: Store, folder: string, index: string, files: Files, reserve: ReserveFor): Promise<void> {
  rmSync(index, { force: true });
  const input = pathList([...files].map(([path, { mode, blob }]) => `${mode} ${blob}\t${path}`));
  await storeGit(store, ['update-index', '-z', '--index-info'], { index, input });
  await storeGit(store, ['checkout-index', '--all', '--force', `--prefix=${folder}/`], { index });
  const standIns = await standInsAmong(store, [...new Set([...files.values()].map(({ blob }) => blob))]);
  const move = { root: store.root, folder };
  for (const [path, { mode, blob }] of files) {
    const copy = onDisk(folder, path);
    if (mode === LINK_MODE && inspect(copy)?.isSymbolicLink()) {
      const target = readlinkSync(copy);
      rmSync(copy);
      writeLink(move, path, target);
    } else if (standIns.has(blob)) {
      rmSync(copy);
      const real = inspect(onDisk(store.root, path));
      if (!real?.isFile()) continue;
      reserve(path, real.size);
      copyEntry(move, path, real);
    }
  }
}

/** Python's bytecode, and make on macOS, tell a changed file by its time in whole seconds. */
async function leaveSecondOf(ms: number): Promise<void> {
  const wait = (Math.floor(ms / 1000) + 1) * 1000 + CLOCK_TICK_MS - Date.now();
  // A longer wait is for a file that is dated in the future.
  if (wait > 0 && wait <= 1000 + CLOCK_TICK_MS) await sleep(wait);
}

/** Gives the function that makes `folder` hold a tree's files. It writes only those that differ, or that a check changed. */
export function filler(store: Store, folder: string, index: string, reserve: Reserve): Fill {
  const writtenAt = new Map<RawPath, number>();
  const written = new Map<RawPath, string>();
  const reserved = new Map<RawPath, number>();
  const reserveFor: ReserveFor = (path, bytes) => {
    const before = reserved.get(path);
    if (before !== undefined && before >= bytes) return;
    reserve(bytes - (before ?? 0));
    reserved.set(path, bytes);
  };
  const stateOf = (path: RawPath, files: Files): string => {
    const stats = inspect(onDisk(folder, path));
    return [files.get(path)?.mode, files.get(path)?.blob, stats?.ino, stats?.size, stats?.ctimeMs].join();
  };
  // The caches that were copied know the time of the project's own file.
  const lastWrite = (path: RawPath): number =>
    writtenAt.get(path) ?? inspect(onDisk(store.root, path), { mustRead: false })?.mtimeMs ?? 0;
  return async (tree, layers, texts = {}) => {
    const files = await layered(store, tree, layers, texts);
    for (const path of written.keys()) {
      if (files.has(path)) continue;
      remove(folder, path);
      written.delete(path);
    }
    const changed = new Map([...files].filter(([path]) => written.get(path) !== stateOf(path, files)));
    if (!changed.size) return;
    for (const [path, { bytes }] of changed) {
      reserveFor(path, bytes);
      await leaveSecondOf(lastWrite(path));
    }
    await write(store, folder, index, changed, reserveFor);
    for (const path of changed.keys()) {
      written.set(path, stateOf(path, files));
      writtenAt.set(path, Date.now());
    }
  };
}
