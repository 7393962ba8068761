// Which of the entries in the project's own index a snapshot can take as they are, with no copy of their content.
import { dirname } from 'node:path';
import { isFingerprint } from '../../engine/secrets/fingerprint.ts';
import { spellings } from '../../engine/secrets/redact.ts';
import { fields, onDisk, outputOf, pathList, type RawPath, runGit, runStoreGit, type Store } from '../git/git.ts';
import { type IndexEntry, indexOf } from '../git/index-file.ts';
import { withScratchIndex } from '../git/scratch-index.ts';
import { secretsToWithhold } from '../secrets/secrets.ts';
import { inspect } from './inspect.ts';
import { SMALL_BYTES } from './large-files.ts';
import type { Lender } from './lender.ts';
import { isWatched } from './listing.ts';
import { foldersInTurns } from './project-folders.ts';
import { mayHoldSecret, standInOf } from './stand-ins.ts';

/** The project's index, as it was read once. `writtenAt` is in whole seconds. */
export type Offer = { lender: Lender; source: Buffer; entries: IndexEntry[]; writtenAt: number };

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

function isStorable(store: Store, { path, size, changedAt }: IndexEntry, secrets: string[]): boolean {
  if (size > SMALL_BYTES || !isWatched(path)) return false;
  if (!mayHoldSecret(path, size, secrets)) return true;
  const place = onDisk(store.root, path);
  const stats = inspect(place);
  if (!stats?.isFile() || stats.size !== size || standInOf(store, path, stats, undefined, secrets)) return false;
  // An edit may have taken out a secret that the commit still has.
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
  const { stdout, stderr } = await withScratchIndex(indexOf(source, entries), (index) =>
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

export async function borrowable(store: Store, offer: Offer): Promise<IndexEntry[]> {
  const [converted, storable] = await Promise.all([
    convertedAmong(store.root, offer.entries),
    storableAmong(store, offer),
  ]);
  return converted.size ? storable.filter(({ path }) => !converted.has(path)) : storable;
}
