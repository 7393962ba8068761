// Which of the entries in the project's own index a snapshot can take as they are, with no copy of their content.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { isFingerprint } from '../../engine/secrets/fingerprint.ts';
import { spellings } from '../../engine/secrets/redact.ts';
import {
  fields,
  onDisk,
  outputOf,
  parentsOf,
  pathList,
  type RawPath,
  runGit,
  runStoreGit,
  type Store,
  storeGit,
} from '../git/git.ts';
import { hasBlob, type IndexEntry, indexOf } from '../git/index-file.ts';
import { secretsToWithhold } from '../secrets/secrets.ts';
import { inspect } from './inspect.ts';
import { SMALL_BYTES } from './large-files.ts';
import type { Lender } from './lender.ts';
import { isWatched } from './listing.ts';
import { foldersInTurns } from './project-folders.ts';
import { mayHoldSecret, standInOf } from './stand-ins.ts';

/** The project's index, as it was read once. `writtenAt` is in whole seconds. */
export type Offer = { lender: Lender; source: Buffer; entries: IndexEntry[]; writtenAt: number };

/** `trees` are the ids of the folders in which every file is borrowed. */
export type Choice = { files: IndexEntry[]; trees: string[] };

/** On Windows our snapshots call no file executable. */
const FILE_MODES = process.platform === 'win32' ? [0o100644] : [0o100644, 0o100755];
const CONVERSIONS = new Set(['text', 'crlf', 'eol', 'ident', 'filter', 'working-tree-encoding']);

/**
 * The files that git converts on their way to or from the disk. Looking for attributes in every folder takes longer than
 * `git status`, so only those in the index are read. A conversion that others ask for shows in the file's size.
 */
async function convertedAmong(root: string, entries: IndexEntry[]): Promise<RawPath[]> {
  const input = pathList(entries.map(({ path }) => path));
  const rows = fields(
    outputOf(await runGit(root, ['check-attr', '-z', '--stdin', '--all', '--cached'], { input }), root),
  );
  return rows.filter((_, at) => at % 3 === 0 && CONVERSIONS.has(rows[at + 1] ?? '') && rows[at + 2] !== 'unset');
}

/** Outside the store, which may never hold the plain hash of a file with a secret. */
async function withIndex<T>(bytes: Buffer, use: (index: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'mission-index-'));
  const index = join(folder, 'index');
  try {
    writeFileSync(index, bytes);
    return await use(index);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** On a copy, since git may replace its index with one that knows of later edits. */
const touchedSince = (store: Store, source: Buffer): Promise<RawPath[]> =>
  withIndex(source, (index) =>
    storeGit(store, ['diff-files', '-z', '--name-only', '--ignore-submodules'], { index }),
  ).then(fields);

function isStorable(store: Store, { path, size, changedAt }: IndexEntry, secrets: string[]): boolean {
  if (size > SMALL_BYTES || !isWatched(path)) return false;
  if (!mayHoldSecret(path, size, secrets)) return true;
  const place = onDisk(store.root, path);
  const stats = inspect(place);
  if (!stats?.isFile() || stats.size !== size || standInOf(store, path, stats, undefined, secrets)) return false;
  // An edit after git's look at the file could have taken out a secret that the commit still has.
  return (inspect(place, { mustRead: false })?.ctimeMs ?? Infinity) < (changedAt + 1) * 1000;
}

/** Git takes a pattern for each line, and compares bytes, so it is given a part that has only one spelling in bytes. */
const longestPart = (secret: string): string =>
  secret.split(/[\r\n\0\uFFFD]/).reduce((longest, part) => (part.length > longest.length ? part : longest));

/** Git searches its objects several times faster than the files can be opened. Only those that it clears are kept. */
async function freeOf(
  store: Store,
  { lender, source }: Offer,
  entries: IndexEntry[],
  values: string[],
): Promise<IndexEntry[]> {
  if (!values.length) return entries;
  const args = ['grep', '--cached', '--files-without-match', '--text', '-z', '-F', '-f', '-'];
  const input = Buffer.from(spellings(values).map(longestPart).join('\n'));
  const { stdout, stderr } = await withIndex(indexOf(source, entries), (index) =>
    runStoreGit(store, args, { index, objects: lender.objects, input }),
  );
  const cleared = new Set(stderr ? [] : fields(stdout));
  return entries.filter(({ path }) => cleared.has(path));
}

async function storableAmong(store: Store, offer: Offer): Promise<IndexEntry[]> {
  const project = { root: store.root, store: dirname(store.gitDir) };
  await foldersInTurns(project.root, project.store, performance.now());
  const secrets = secretsToWithhold(project);
  const [fingerprints, values] = [secrets.filter(isFingerprint), secrets.filter((each) => !isFingerprint(each))];
  const entries = offer.entries.filter(
    (entry) =>
      !entry.isFlagged &&
      FILE_MODES.includes(entry.mode) &&
      // A file from the index's own second may have changed since, and kept its times.
      entry.changedAt < offer.writtenAt &&
      isStorable(store, entry, fingerprints),
  );
  return freeOf(store, offer, entries, values);
}

/**
 * The candidates that the commit has, at the size that they had on disk. The size gives away a file that was converted
 * under settings that have since changed. `listed` is from `ls-tree -rtlz`, whose rows come in the index's order.
 */
function committedAmong(source: Buffer, candidates: IndexEntry[], listed: Buffer): Choice {
  const text = listed.toString('latin1');
  const files: IndexEntry[] = [];
  const trees = new Map<RawPath, string>();
  for (let row = 0, end = 0, next = 0; row < text.length; row = end + 1) {
    const tab = text.indexOf('\t', row);
    end = text.indexOf('\0', tab);
    const path = text.slice(tab + 1, end);
    const id = row + '100644 blob '.length;
    if (text.startsWith('040000', row)) {
      trees.set(path, text.slice(id, id + 40));
      continue;
    }
    let entry = candidates[next];
    while (entry && entry.path !== path && entry.path < path) entry = candidates[++next];
    if (entry?.path === path && hasBlob(source, entry, listed, id) && entry.size === Number(text.slice(id + 40, tab))) {
      files.push(entry);
      next++;
    }
    // Such a tree would give away the plain hash of a file with a secret.
    else for (const folder of parentsOf(path)) trees.delete(folder);
  }
  return { files, trees: [...trees.values()] };
}

export async function borrowable(store: Store, offer: Offer): Promise<Choice> {
  const { lender, source, entries } = offer;
  const [listed, converted, touched, storable] = await Promise.all([
    storeGit(store, ['ls-tree', '-rtlz', lender.commit], { objects: lender.objects }),
    convertedAmong(store.root, entries),
    touchedSince(store, source),
    storableAmong(store, offer),
  ]);
  const own = new Set([...converted, ...touched]);
  return committedAmong(source, own.size ? storable.filter(({ path }) => !own.has(path)) : storable, listed);
}
