import { resolve } from 'node:path';
import type { Change } from '../../engine/workspace/change.ts';
import { differences, patchOf } from './diff.ts';
import { keepOnly } from './prune.ts';
import { restoreFrom } from './restore.ts';
import { type Snapshot, takeSnapshot } from './take-snapshot.ts';
import { dropOldFormat } from './upgrade.ts';

/** Paths are relative to the root, with forward slashes. A method rejects only if git or the disk fails. */
export type Trees = {
  /** Equal content gives an equal id, except that a file too large to store counts as changed whenever it is written. */
  snapshot(): Promise<string>;
  /** The same id with its files, for a start. It may borrow from the project's repository, and leave modes to the next snapshot. */
  startSnapshot(wants?: (path: string) => boolean): Promise<Snapshot>;
  /** Undefined when either snapshot is no longer in the store. */
  changes(from: string, to: string): Promise<Change[] | undefined>;
  /** Never shows a credential file's contents. Empty when either snapshot is no longer in the store. */
  patch(from: string, to: string, paths: readonly string[], maxChars: number): Promise<string>;
  /**
   * Puts files back as they were in `from`, after moving what is there now under `keepDir`. Rejects if `from` is gone.
   * Gives the paths that it left as they are: large files and those with a secret, whose contents no snapshot holds.
   */
  restore(from: string, paths: readonly string[], keepDir: string): Promise<string[]>;
  /** For a new mission, before its first snapshot: drops what only an earlier release would have stored. */
  dropOldFormat(): Promise<void>;
  /** Frees every snapshot but this one. For when the missions that took them are archived. */
  keepOnly(tree: string): Promise<void>;
};

/** Snapshots of a project, held in a git directory of our own under `storeDir`. The user's repository is only read. */
export function treesOf(root: string, storeDir: string): Trees {
  const store = { root: resolve(root), gitDir: resolve(storeDir, 'trees.git') };
  return {
    snapshot: async () => (await takeSnapshot(store)).tree,
    startSnapshot: (wants) => takeSnapshot(store, { isStart: true, wants }),
    changes: async (from, to) => (await differences(store, from, to))?.map(({ change }) => change),
    patch: (from, to, paths, maxChars) => patchOf(store, from, to, paths, maxChars),
    restore: (from, paths, keepDir) => restoreFrom(store, from, paths, keepDir),
    dropOldFormat: () => dropOldFormat(store),
    keepOnly: (tree) => keepOnly(store, tree),
  };
}
