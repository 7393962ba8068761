// Reading and storing every file of a large project takes seconds. Its repository has most of them already.
import { readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { noteBorrowed } from '../git/borrowed.ts';
import {
  fields,
  onDisk,
  outputOf,
  packCommand,
  parentsOf,
  pathList,
  type RawPath,
  runGit,
  type Store,
  storeGit,
} from '../git/git.ts';
import { entriesIn, type IndexEntry, indexOf } from '../git/index-file.ts';
import { secretsToWithhold } from '../secrets/secrets.ts';
import { inspect } from './inspect.ts';
import { SMALL_BYTES } from './large-files.ts';
import { type Lender, lenderAt } from './lender.ts';
import { isWatched } from './listing.ts';
import { BORROW_FROM } from './many-files.ts';
import { putOffModes } from './modes.ts';
import { mayHoldSecret, standInOf } from './stand-ins.ts';

/** On Windows our snapshots call no file executable. */
const FILE_MODES = process.platform === 'win32' ? [0o100644] : [0o100644, 0o100755];
const CONVERSIONS = new Set(['text', 'crlf', 'eol', 'ident', 'filter', 'working-tree-encoding']);

/**
 * The files that git converts on their way to or from the disk. Looking for attributes in every folder takes longer than
 * `git status`, so only those in the index are read. A conversion that others ask for shows in the file's size.
 */
async function convertedAmong(root: string, entries: IndexEntry[]): Promise<Set<RawPath>> {
  const input = pathList(entries.map(({ path }) => path));
  const rows = fields(
    outputOf(await runGit(root, ['check-attr', '-z', '--stdin', '--all', '--cached'], { input }), root),
  );
  return new Set(
    rows.filter((_, at) => at % 3 === 0 && CONVERSIONS.has(rows[at + 1] ?? '') && rows[at + 2] !== 'unset'),
  );
}

function isStorable(store: Store, { path, size }: IndexEntry, secrets: string[]): boolean {
  if (size > SMALL_BYTES || !isWatched(path)) return false;
  if (!mayHoldSecret(path, size, secrets)) return true;
  const stats = inspect(onDisk(store.root, path));
  return !!stats?.isFile() && stats.size === size && !standInOf(store, path, stats, undefined, secrets);
}

/** `trees` are the ids of the folders in which every file is borrowed. */
type Choice = { files: IndexEntry[]; trees: string[] };

/**
 * The candidates that the commit has, at the size that they had on disk. The size gives away a file that was converted
 * under settings that have since changed. `rows` are those of `ls-tree -rtl`, which come in the index's order.
 */
function committedAmong(candidates: IndexEntry[], rows: string[]): Choice {
  const files: IndexEntry[] = [];
  const trees = new Map<RawPath, string>();
  let next = 0;
  for (const row of rows) {
    const tab = row.indexOf('\t');
    const path = row.slice(tab + 1);
    const id = row.slice('100644 blob '.length, '100644 blob '.length + 40);
    if (row.startsWith('040000')) {
      trees.set(path, id);
      continue;
    }
    while ((candidates[next]?.path ?? path) < path) next++;
    const entry = candidates[next];
    if (entry?.path === path && entry.blob === id && entry.size === Number(row.slice(row.lastIndexOf(' ', tab), tab)))
      files.push(entry);
    // Such a tree would give away the plain hash of a file with a secret.
    else for (const folder of parentsOf(path)) trees.delete(folder);
  }
  return { files, trees: [...trees.values()] };
}

async function choose(store: Store, lender: Lender, entries: IndexEntry[], indexedAt: number): Promise<Choice> {
  const reading = Promise.all([
    storeGit(store, ['ls-tree', '-rtlz', lender.commit], { objects: lender.objects }),
    convertedAmong(store.root, entries),
  ]);
  // While the two above run.
  const sifting = nextTurn().then(() => {
    const secrets = secretsToWithhold({ root: store.root, store: dirname(store.gitDir) });
    return entries.filter(
      (entry) =>
        !entry.isFlagged &&
        FILE_MODES.includes(entry.mode) &&
        // A file from the index's own second may have changed since, and kept its times.
        entry.changedAt < indexedAt &&
        isStorable(store, entry, secrets),
    );
  });
  const [[listed, converted], candidates] = await Promise.all([reading, sifting]);
  return committedAmong(
    candidates.filter(({ path }) => !converted.has(path)),
    fields(listed),
  );
}

/** Git would otherwise write a file for each tree. */
async function copyTrees(store: Store, { objects }: Lender, trees: string[]): Promise<void> {
  const pack = packCommand(store, '--compression=0');
  await storeGit(store, pack, { objects, input: Buffer.from(trees.map((id) => `${id}\n`).join('')) });
}

/**
 * Starts `index` with the project's own entries for the committed files whose content a snapshot would hold as it is.
 * They keep the sizes and times that git recorded, so the snapshot still reads every file that was written since.
 */
export async function borrowInto(store: Store, index: string): Promise<void> {
  const lender = await lenderAt(store.root);
  if (!lender) return;
  // Before the read, so that an index that is replaced meanwhile can only seem older than it is.
  const { mtime } = statSync(lender.index);
  const source = readFileSync(lender.index);
  const entries = entriesIn(source) ?? [];
  if (entries.length < BORROW_FROM) return;
  const { files, trees } = await choose(store, lender, entries, Math.floor(mtime.getTime() / 1000));
  if (files.length === 0) return;
  noteBorrowed(store.gitDir, { objects: lender.objects, commit: lender.commit });
  putOffModes(store);
  const write = (): void => {
    writeFileSync(index, indexOf(source, files));
    utimesSync(index, mtime, mtime);
  };
  await Promise.all([copyTrees(store, lender, trees), nextTurn().then(write)]);
}
