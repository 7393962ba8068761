import { mkdirSync, readdirSync, type Stats, utimesSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { LeavesOut } from '../../engine/proof/fresh/ignored-files.ts';
import { onDisk, type RawPath, readable } from '../git/git.ts';
import { inspect } from '../workspace/inspect.ts';
import { copyEntry } from './copy-entry.ts';
import type { Move } from './relocate.ts';

/** A `.git` file leads to the person's repository as surely as the folder does. */
const LEFT_OUT = /(?:^|\/)(?:\.git|\.claude\/worktrees)(?:\/|$)|^\.mission(?:\/|$)/;
const FILES_PER_TURN = 500;

export const isLeftOut = (path: RawPath): boolean => LEFT_OUT.test(path);

/** Is told of each file before it is copied, and throws if there is no room. */
export type Reserve = (bytes: number) => void;

type Entry = { path: RawPath; stats: Stats };
type Choice = { recorded: Set<RawPath>; reserve: Reserve; leavesOut: LeavesOut };

/** The project's caches change under us, and may hold what another user made. */
function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (/^(?:ENOENT|EACCES)$/.test((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

/** A folder comes before its contents. One that holds only recorded files is left to the trees. */
function entriesIn(root: string, folder: RawPath, choice: Choice): Entry[] | undefined {
  const { recorded, reserve, leavesOut } = choice;
  const names = ifReadable(() => readdirSync(onDisk(root, folder), 'latin1')) ?? [];
  const entries = names.flatMap((name): Entry[] => {
    const path = folder + name;
    const stats = recorded.has(path) || isLeftOut(path) ? undefined : inspect(onDisk(root, path), { mustRead: false });
    if (stats?.isDirectory()) {
      const inside = leavesOut(readable(`${path}/`)) ? undefined : entriesIn(root, `${path}/`, choice);
      return inside && (inside.length || !leavesOut(readable(path))) ? [{ path, stats }, ...inside] : [];
    }
    if ((!stats?.isFile() && !stats?.isSymbolicLink()) || leavesOut(readable(path))) return [];
    reserve(stats.size);
    return [{ path, stats }];
  });
  return entries.length || !names.length ? entries : undefined;
}

/** Copies what snapshots leave out: dependencies, build results and ignored files. All is measured before any is copied. */
export async function copyUnrecorded(
  move: Move,
  recorded: Set<RawPath>,
  reserve: Reserve,
  leavesOut: LeavesOut,
): Promise<void> {
  const now = Date.now();
  for (const [at, { path, stats }] of (entriesIn(move.root, '', { recorded, reserve, leavesOut }) ?? []).entries()) {
    if (at % FILES_PER_TURN === 0) await nextTurn();
    const copy = onDisk(move.folder, path);
    if (stats.isDirectory()) mkdirSync(copy);
    else
      ifReadable(() => {
        copyEntry(move, path, stats);
        // Results keep their order of age, so that dependencies are not built again, and none is newer than a source.
        const seconds = Math.min(stats.mtimeMs, now) / 1000;
        if (stats.isFile()) utimesSync(copy, seconds, seconds);
      });
  }
}
