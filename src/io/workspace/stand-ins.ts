import { createHash, createHmac, randomBytes, randomUUID } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, type Stats, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isCredential, isDotenv, isPrivateKey } from '../../engine/guard/credentials.ts';
import { maskKnown } from '../../engine/secrets/redact.ts';
import { onDisk, pathList, type RawPath, readable, type Store, storeGit } from '../git/git.ts';
import { SMALL_BYTES, takeRoomFor, versionOf } from './large-files.ts';

/** The zero byte makes it binary to git, so that no patch or count of lines is made of it. */
const PREFIXES = { secret: '\0Mission withheld a file with a secret. ', large: '\0Mission left out a large file. ' };
const HASH_CHARS = 64;
const MAX_KEY_BYTES = 16 * 1024;
const SOURCE = /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|php|cs|[ch](?:pp)?|html|s?css|vue|md|svg|png|jpg)$/;
const HIDDEN = /(?:^|\/)\./;

/** Why a snapshot holds a stand-in, and not the file. */
export type Reason = keyof typeof PREFIXES;

/** The stand-in that a snapshot holds for this file, if any. `indexed` is the blob that the index has for it. */
export function standInOf(
  store: Store,
  path: RawPath,
  stats: Stats,
  indexed: string | undefined,
  secrets: string[],
): Buffer | undefined {
  // A large file only shares a credential's name, as Keynote's `.key` does.
  return stats.size > SMALL_BYTES
    ? forLargeFile(store, stats, indexed)
    : forSecret(store, path, stats, indexed, secrets);
}

function forLargeFile(store: Store, stats: Stats, indexed: string | undefined): Buffer | undefined {
  const standIn = Buffer.from(PREFIXES.large + createHash('sha256').update(versionOf(stats)).digest('hex'));
  return blobId(standIn) === indexed || !takeRoomFor(store, stats) ? standIn : undefined;
}

const isNamedAsSecret = (name: string): boolean =>
  isCredential(name) || isDotenv(name.slice(name.lastIndexOf('/') + 1));
const mayBeKey = (name: string, size: number): boolean => size <= MAX_KEY_BYTES && !SOURCE.test(name);

/** If not, the file need not be read to know that a snapshot may hold it. */
export function mayHoldSecret(path: RawPath, size: number, secrets: string[]): boolean {
  if (secrets.length > 0) return true;
  // Spares most files the slower tests: source code has a credential's name only if that, or a folder's, is hidden.
  if (SOURCE.test(path) && !HIDDEN.test(path)) return false;
  const name = readable(path);
  return mayBeKey(name, size) || isNamedAsSecret(name);
}

/** For a file that is a credential by name, is a private key or holds a known secret. */
function forSecret(
  store: Store,
  path: RawPath,
  { size }: Stats,
  indexed: string | undefined,
  secrets: string[],
): Buffer | undefined {
  if (!indexed && !mayHoldSecret(path, size, secrets)) return undefined;
  const name = readable(path);
  const content = readFileSync(onDisk(store.root, path));
  const text = content.toString();
  const isSecret =
    isNamedAsSecret(name) || (mayBeKey(name, size) && isPrivateKey(text)) || maskKnown(text, secrets) !== text;
  if (!isSecret && !indexed) return undefined;
  // A file that has not changed stays as it is stored, though the known secrets may have.
  const id = blobId(content);
  if (id === indexed) return undefined;
  const standIn = standInFor(store, id);
  return isSecret || blobId(standIn) === indexed ? standIn : undefined;
}

export const blobId = (content: Buffer): string =>
  createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex');

/** Outside the git folder, so that neither a copy of that nor an id in the journal lets anyone try guesses. */
function keyOf({ gitDir }: Store): Buffer {
  const path = join(dirname(gitDir), 'trees.key');
  if (!existsSync(path)) {
    const draft = join(gitDir, 'drafts', `${Date.now()}-${randomUUID()}`);
    writeFileSync(draft, randomBytes(32), { mode: 0o600 });
    try {
      // Unlike a rename, a link leaves the key of a rival who came first.
      linkSync(draft, path);
    } catch (error) {
      if (!existsSync(path)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readFileSync(path);
}

/** What is stored in place of the content with this id. It changes when the content does, and tells nothing else. */
const standInFor = (store: Store, id: string): Buffer =>
  Buffer.from(PREFIXES.secret + createHmac('sha256', keyOf(store)).update(id).digest('hex'));

/** Whether one of two blobs stands in for the other, so that the file is the same. */
export const standForOneFile = (store: Store, a: string, b: string): boolean =>
  a === blobId(standInFor(store, b)) || b === blobId(standInFor(store, a));

export async function writeStandIns(store: Store, index: string, standIns: Map<RawPath, Buffer>): Promise<void> {
  if (!standIns.size) return;
  const files = [...standIns.values()].map((content, at) => {
    writeFileSync(`${index}.${at}`, content);
    return `${index}.${at}\n`;
  });
  const entries = [...standIns].map(([path, content]) => `100644 ${blobId(content)}\t${path}`);
  await Promise.all([
    storeGit(store, ['update-index', '--replace', '-z', '--index-info'], { index, input: pathList(entries) }),
    storeGit(store, ['hash-object', '-w', '--no-filters', '--stdin-paths'], { input: Buffer.from(files.join('')) }),
  ]);
}

export async function standInsAmong(store: Store, ids: string[]): Promise<Map<string, Reason>> {
  const input = Buffer.from(ids.map((id) => `${id}\n`).join(''));
  const sizes = (await storeGit(store, ['cat-file', '--batch-check=%(objectsize)'], { input })).toString().split('\n');
  const found = new Map<string, Reason>();
  for (const [reason, prefix] of Object.entries(PREFIXES) as [Reason, string][]) {
    const bytes = prefix.length + HASH_CHARS;
    const alike = ids.filter((_, at) => Number(sizes[at]) === bytes);
    if (!alike.length) continue;
    // Each content has the same length, and follows an empty line.
    const contents = await storeGit(store, ['cat-file', '--batch='], { input: Buffer.from(`${alike.join('\n')}\n`) });
    for (const [at, id] of alike.entries())
      if (contents.toString('latin1', at * (bytes + 2) + 1, (at + 1) * (bytes + 2)).startsWith(prefix))
        found.set(id, reason);
  }
  return found;
}
