import { readdirSync, readlinkSync, rmdirSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fields, onDisk, parentsOf, pathList, type RawPath, rawPath, type Store, storeGit } from '../git/git.ts';
import { inspect } from '../workspace/inspect.ts';
import { standInsAmong } from '../workspace/stand-ins.ts';
import { copyEntry, writeLink } from './copy-entry.ts';
import { isLeftOut, type Reserve } from './unrecorded.ts';

export type Layer = { tree: string; paths: string[] };
type Files = Map<RawPath, { mode: string; blob: string; bytes: number }>;
type ReserveFor = (path: RawPath, bytes: number) => void;

const LINK_MODE = '120000';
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

async function layered(store: Store, tree: string, layers: Layer[]): Promise<Files> {
  const files = await filesIn(store, tree);
  for (const layer of layers) {
    const source = await filesIn(store, layer.tree);
    const folders = new Set([...files.keys()].flatMap(parentsOf));
    for (const path of layer.paths.map(rawPath)) {
      const file = source.get(path);
      files.delete(path);
      if (!file) continue;
      // A file may take a folder's place, and a folder a file's.
      for (const parent of parentsOf(path)) files.delete(parent);
      if (folders.has(path)) for (const other of files.keys()) if (other.startsWith(`${path}/`)) files.delete(other);
      files.set(path, file);
    }
  }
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

/** Gives the function that makes `folder` hold a tree's files. It writes only those that differ, or that a check changed. */
export function filler(store: Store, folder: string, index: string, reserve: Reserve) {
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
  return async (tree: string, layers: Layer[]): Promise<void> => {
    // Python's bytecode, and make on macOS, tell a changed file by its time in whole seconds.
    const nextSecond = (Math.floor(Date.now() / 1000) + 1) * 1000 + CLOCK_TICK_MS;
    const files = await layered(store, tree, layers);
    for (const path of written.keys()) {
      if (files.has(path)) continue;
      remove(folder, path);
      written.delete(path);
    }
    const changed = new Map([...files].filter(([path]) => written.get(path) !== stateOf(path, files)));
    if (!changed.size) return;
    for (const [path, { bytes }] of changed) reserveFor(path, bytes);
    await sleep(Math.max(0, nextSecond - Date.now()));
    await write(store, folder, index, changed, reserveFor);
    for (const path of changed.keys()) written.set(path, stateOf(path, files));
  };
}
