// Release 0.1 stored credential files whole, took in `.claude/worktrees/`, and saw nothing of ignored child repositories,
// nor the tracked but ignored files of a repository that another user owns. Its store serves its last mission to the end.
// Releases up to 0.3 stored Python environments, and files of any size.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Change } from '../../engine/workspace/change.ts';
import { boundedPath, formatPath, indexPath, type RawPath, type Store } from '../git/git.ts';
import { ignoredAmong, isWatched } from './listing.ts';

/** A session that was open through the update still runs that release, and leaves its `index` in a newer store. */
const isOldStore = ({ gitDir }: Store): boolean => !existsSync(formatPath(gitDir)) || existsSync(join(gitDir, 'index'));
const currentFolder = ({ gitDir }: Store): string => join(gitDir, 'current');

/** Tells a snapshot from the older ones beside it. */
export function noteCurrent(store: Store, tree: string): void {
  if (!isOldStore(store)) return;
  mkdirSync(currentFolder(store), { recursive: true });
  writeFileSync(join(currentFolder(store), tree), '');
}

/** Leaves out the differences that come only from how an older snapshot was taken, so that no agent answers for them. */
export async function lessUpgrade<T extends { raw: RawPath; change: Change }>(
  store: Store,
  from: string,
  all: T[],
): Promise<T[]> {
  if (!isOldStore(store) || existsSync(join(currentFolder(store), from))) return all;
  const watched = all.filter(({ raw }) => isWatched(raw));
  const oneSided = watched.filter(({ change }) => change.kind !== 'modified').map(({ raw }) => raw);
  const ignored = await ignoredAmong(store, oneSided);
  return watched.filter(({ raw }) => !ignored.has(raw));
}

export async function dropOldFormat(store: Store): Promise<void> {
  if (!existsSync(store.gitDir)) return;
  if (isOldStore(store)) await rm(store.gitDir, { recursive: true, force: true, maxRetries: 3 });
  // What the index holds would stay in every snapshot.
  else if (!existsSync(boundedPath(store.gitDir))) await rm(indexPath(store), { force: true });
}
