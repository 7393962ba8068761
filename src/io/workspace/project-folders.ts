import { type Dirent, readdirSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { MARKS_A_CACHE, MARKS_A_PACKAGE, NOT_SEARCHED } from '../../engine/ecosystems/folders.ts';
import { isDotenv } from '../../engine/guard/credentials.ts';
import { readScratch, writeScratch } from '../files/scratch-file.ts';

const MAX_FOLDERS = 20_000;
/** A folder with more folders than this is usually data, and waits until the rest have been seen. */
const CROWDED = 500;
/** So few folders take well under a millisecond to look at. */
const FEW = 100;
const FULL_LOOK_EVERY_MS = 1000;
/** File times come from a coarser clock than ours. */
export const CLOCK_SLACK_MS = 50;

/** `path` is empty for the root, and otherwise ends in a slash. The lists hold names. */
export type Folder = {
  path: string;
  stamp?: string;
  folders: string[];
  dotenvs: string[];
  isRepository: boolean;
  isPackage: boolean;
};

export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Undefined for what has only just changed, since it could change again and keep its time. */
export const settledStamp = (stats: Stats | undefined): string | undefined =>
  stats && Math.abs(Date.now() - stats.ctimeMs) > CLOCK_SLACK_MS
    ? `${stats.ino}:${stats.size}:${stats.ctimeMs}`
    : undefined;

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // Gone, or closed to us and so to the checks as well.
    return [];
  }
}

function readFolder(root: string, path: string, known: Folder | undefined): Folder {
  const stamp = settledStamp(statsOf(`${root}/${path}`));
  if (stamp && stamp === known?.stamp) return known;
  const all = entriesOf(`${root}/${path}`);
  const entries = path && all.some(({ name }) => MARKS_A_CACHE.test(name)) ? [] : all;
  const folder: Folder = { path, stamp, folders: [], dotenvs: [], isRepository: false, isPackage: false };
  for (const entry of entries) {
    const { name } = entry;
    if (!entry.isDirectory()) {
      if (isDotenv(name)) folder.dotenvs.push(name);
    } else if (!NOT_SEARCHED.has(name) && !`/${path}${name}`.endsWith('/.claude/worktrees')) folder.folders.push(name);
    folder.isRepository ||= name === '.git';
    folder.isPackage ||= MARKS_A_PACKAGE.test(name);
  }
  return folder;
}

type Survey = { root: string; began: number; at: number; all: Folder[]; likely: Folder[]; dotenvs: string[] };
let last: Survey | undefined;

/** Where a dotenv file is likely to appear: near the root, in a package, or in a new package beside one. */
function likelyOf(all: Folder[]): Folder[] {
  const paths = new Set(
    all.flatMap(({ path, isPackage, dotenvs }) =>
      isPackage || dotenvs.length ? [path, path.replace(/[^/]+\/$/, '')] : [],
    ),
  );
  return all.filter(({ path }, at) => at < FEW || paths.has(path));
}

/** Reads again only the folders whose times have changed. The cache holds names, and nothing of any file's contents. */
function* surveying(root: string, store: string): Generator<void, Survey> {
  const began = performance.now();
  const cache = join(store, 'folders.json');
  const before = last?.root === root ? last.all : (readScratch<Folder[]>(cache) ?? []);
  const known = new Map(before.map((folder) => [folder.path, folder]));
  const all: Folder[] = [];
  const [soon, later]: [string[], string[]] = [[''], []];
  for (let next = 0; all.length < MAX_FOLDERS; ) {
    const path = next < soon.length ? soon[next++] : later.pop();
    if (path === undefined) break;
    const folder = readFolder(root, path, known.get(path));
    if (all.push(folder) % FEW === 0) yield;
    for (const name of folder.folders) (folder.folders.length > CROWDED ? later : soon).push(`${path}${name}/`);
  }
  if (all.filter((folder) => folder !== known.get(folder.path)).length > FEW) writeScratch(cache, all);
  const dotenvs = all.flatMap(({ path, dotenvs: names }) => names.map((name) => join(root, path, name)));
  last = { root, began, at: performance.now(), all, likely: likelyOf(all), dotenvs };
  return last;
}

function survey(root: string, store: string): Survey {
  for (const steps = surveying(root, store); ; ) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** The project's folders, ignored or not, less caches and links. */
export const projectFolders = (root: string, store: string): Folder[] => survey(root, store).all;

/** The same beside git, which would wait on its full pipes if this never paused. A look that began after `since` will do. */
export async function foldersInTurns(root: string, store: string, since: number): Promise<Folder[]> {
  if (last?.root === root && last.began >= since) return last.all;
  for (const steps = surveying(root, store); ; ) {
    await nextTurn();
    const step = steps.next();
    if (step.done) return step.value.all;
  }
}

/** Saving a file changes its folder's times, and usually nothing that is known of the folder. */
function isAsKnown(root: string, known: Folder): boolean {
  const now = readFolder(root, known.path, known);
  return now === known || isDeepStrictEqual({ ...now, stamp: '' }, { ...known, stamp: '' });
}

/** The paths of the project's dotenv files. Called often, so the unlikely folders are looked at once a second. */
export function dotenvFiles(root: string, store: string): string[] {
  const recent = last?.root === root && performance.now() - last.at < FULL_LOOK_EVERY_MS ? last : undefined;
  const holds = recent?.likely.every((folder) => isAsKnown(root, folder));
  return (recent && holds ? recent : survey(root, store)).dotenvs;
}
