import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { MARKS_A_CACHE } from '../../engine/ecosystems/folders.ts';
import { type DatedFile, isFetchedOrCached } from '../../engine/proof/fresh/ignored-files.ts';
import { fields, onDisk, outputOf, rawPath, readable, runGit, storeGit } from '../git/git.ts';
import type { Project } from '../project.ts';
import { inspect } from './inspect.ts';
import { isInRepository, isWatched } from './listing.ts';

const LIST = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
/** For each entry, so that a folder of data neither slows every gate nor hides the other entries. */
const MAX_VISITED = 10_000;

export async function ignoredPaths({ root, store }: Project): Promise<string[]> {
  const output = (await isInRepository(root))
    ? outputOf(await runGit(root, LIST), root)
    : await storeGit({ root, gitDir: resolve(store, 'trees.git') }, LIST);
  return fields(output).filter(isWatched).map(readable);
}

function namesIn(folder: Buffer): string[] {
  try {
    return readdirSync(folder, 'utf8');
  } catch (error) {
    if (/^(?:ENOENT|ENOTDIR|EACCES|EPERM)$/.test((error as NodeJS.ErrnoException).code ?? '')) return [];
    throw error;
  }
}

function filesUnder(root: string, entry: string): DatedFile[] {
  const files: DatedFile[] = [];
  const queue = [entry.replace(/\/$/, '')];
  for (const [visited, path] of queue.entries()) {
    if (visited >= MAX_VISITED) break;
    const place = onDisk(root, rawPath(path));
    const stats = inspect(place, { mustRead: false });
    if (stats?.isDirectory()) {
      const names = isFetchedOrCached(`${path}/`) ? [] : namesIn(place);
      if (!names.some((name) => MARKS_A_CACHE.test(name))) for (const name of names) queue.push(`${path}/${name}`);
    } else if (stats?.isFile() || stats?.isSymbolicLink())
      // A copied or moved file may keep its old modification time.
      files.push({ path, changedAt: stats.ctimeMs, bornAt: stats.birthtimeMs });
  }
  return files;
}

export const filesAt = (root: string, paths: string[]): DatedFile[] => [
  ...new Map(paths.flatMap((path) => filesUnder(root, path)).map((file) => [file.path, file])).values(),
];
