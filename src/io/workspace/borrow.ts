// Reading and storing every file of a large project takes seconds. Its repository has most of them already.
import { readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { noteBorrowed } from '../git/borrowed.ts';
import { packCommand, type RawPath, type Store, storeGit } from '../git/git.ts';
import { entriesIn, indexOf } from '../git/index-file.ts';
import { withScratchIndex } from '../git/scratch-index.ts';
import { borrowable } from './borrowable.ts';
import { committedAmong, listCommit } from './committed.ts';
import { indexedPaths } from './indexed-paths.ts';
import { type Lender, lenderAt } from './lender.ts';
import { BORROW_FROM } from './many-files.ts';
import { putOffModes } from './modes.ts';
import { type Touched, touchedIn } from './touched.ts';

/** `paths` are all that the index has. No tree may be written before `copied` has settled. */
export type Lent = { paths: RawPath[]; touched: Touched; copied: Promise<void> };

/** Only saves time: git would otherwise write a file for each tree, as it does if this fails. */
async function copyTrees(store: Store, { objects }: Lender, trees: string[]): Promise<void> {
  const pack = packCommand(store, '--compression=0');
  await storeGit(store, pack, { objects, input: Buffer.from(trees.map((id) => `${id}\n`).join('')) }).catch(() => {});
}

/**
 * Starts `index` with the project's own entries for the committed files whose content a snapshot would hold as it is.
 * They keep the sizes and times that git recorded, so the snapshot still reads every file that was written since.
 */
export async function borrowInto(store: Store, index: string): Promise<Lent | undefined> {
  const lender = await lenderAt(store.root);
  if (!lender) return;
  // Before the read, so that an index that is replaced meanwhile can only seem older than it is.
  const { mtime } = statSync(lender.index);
  const source = readFileSync(lender.index);
  const entries = entriesIn(source) ?? [];
  if (entries.length < BORROW_FROM) return;
  const writtenAt = Math.floor(mtime.getTime() / 1000);
  const [listed, candidates] = await Promise.all([
    listCommit(store, lender),
    borrowable(store, { lender, source, entries, writtenAt }),
  ]);
  const lend = (): Omit<Lent, 'touched'> | undefined => {
    const { files, trees } = committedAmong(source, candidates, listed);
    if (files.length === 0) return undefined;
    noteBorrowed(store.gitDir, { objects: lender.objects, commit: lender.commit });
    putOffModes(store);
    const copied = copyTrees(store, lender, trees);
    writeFileSync(index, indexOf(source, files));
    utimesSync(index, mtime, mtime);
    return { paths: files.map(({ path }) => path), copied };
  };
  // Git compares the files meanwhile. It gets a copy, since the project's index may by now know of later edits.
  const [touched, lent] = await Promise.all([
    withScratchIndex(source, (copy) => touchedIn(store, copy)),
    nextTurn().then(lend),
  ]);
  if (!lent) return;
  const { tick } = indexedPaths(lent.paths);
  return { ...lent, touched: new Map([...touched].filter(([path]) => tick(path))) };
}
