// Git's index file, as `gitformat-index` describes it. No git command copies entries along with their sizes and times.
import type { RawPath } from './git.ts';

const HEADER_BYTES = 12;
const HASH_BYTES = 20;
/** Where each field starts in an entry. */
const FIELD = { ctime: 0, mtime: 8, mode: 24, size: 36, blob: 40, flags: 60, path: 62 };
const LENGTH_BITS = 0xfff;
const HAS_MORE_FLAGS = 0x4000;

export type IndexEntry = {
  path: RawPath;
  mode: number;
  size: number;
  /** The later of the file's two times, in whole seconds. */
  changedAt: number;
  /** Assume-unchanged, skip-worktree, intent-to-add or unmerged. */
  isFlagged: boolean;
  offset: number;
};

const padded = (length: number): number => (length + 8) & ~7;

/** An extension with a lower-case name changes what the entries mean, as those of a split or sparse index do. */
function hasOnlyOptionalExtensions(bytes: Buffer, start: number): boolean {
  let at = start;
  while (at < bytes.length - HASH_BYTES && /[A-Z]/.test(bytes.toString('latin1', at, at + 1)))
    at += 8 + bytes.readUInt32BE(at + 4);
  return at === bytes.length - HASH_BYTES;
}

/** For a SHA-1 repository. Undefined for an index of a kind that this can't read; a damaged one may throw. */
export function entriesIn(bytes: Buffer): IndexEntry[] | undefined {
  const text = bytes.toString('latin1');
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const version = view.getUint32(4);
  if (!text.startsWith('DIRC') || version < 2 || version > 4) return undefined;
  const entries: IndexEntry[] = [];
  let offset = HEADER_BYTES;
  let path = '';
  for (let left = view.getUint32(8); left > 0; left--) {
    const flags = view.getUint16(offset + FIELD.flags);
    let start = offset + FIELD.path + (flags & HAS_MORE_FLAGS ? 2 : 0);
    let shared = '';
    if (version === 4) {
      // A path starts with the number of bytes to drop from the one before it.
      let dropped = view.getUint8(start) & 0x7f;
      while (view.getUint8(start++) & 0x80) dropped = ((dropped + 1) << 7) | (view.getUint8(start) & 0x7f);
      shared = path.slice(0, path.length - dropped);
    }
    const end = text.indexOf('\0', start);
    if (end < 0) return undefined;
    path = shared + text.slice(start, end);
    entries.push({
      path,
      mode: view.getUint32(offset + FIELD.mode),
      size: view.getUint32(offset + FIELD.size),
      changedAt: Math.max(view.getUint32(offset + FIELD.ctime), view.getUint32(offset + FIELD.mtime)),
      isFlagged: flags > LENGTH_BITS,
      offset,
    });
    offset = version === 4 ? end + 1 : offset + padded(end - offset);
  }
  return hasOnlyOptionalExtensions(bytes, offset) ? entries : undefined;
}

const HEX = Buffer.from('0123456789abcdef');

/** Whether `text` spells the entry's id at `at`. A string for each id would cost more than all else that is read. */
export function hasBlob(source: Buffer, { offset }: IndexEntry, text: Buffer, at: number): boolean {
  for (let n = 0; n < HASH_BYTES; n++) {
    const byte = source[offset + FIELD.blob + n] ?? 0;
    if (text[at + 2 * n] !== HEX[byte >> 4] || text[at + 2 * n + 1] !== HEX[byte & 15]) return false;
  }
  return true;
}

const sizeOf = ({ path }: IndexEntry): number => padded(FIELD.path + path.length);

/** A call of `copy` costs more than one entry's bytes do, so neighbours go together. */
function copyWhole(source: Buffer, entries: IndexEntry[], target: Buffer): void {
  let [from, end, at] = [0, 0, HEADER_BYTES];
  for (const entry of entries) {
    if (entry.offset !== end) {
      at += source.copy(target, at, from, end);
      from = entry.offset;
    }
    end = entry.offset + sizeOf(entry);
  }
  source.copy(target, at, from, end);
}

/** Version 4 holds only the end of each path. */
function copyWithPaths(source: Buffer, entries: IndexEntry[], target: Buffer): void {
  let at = HEADER_BYTES;
  for (const entry of entries) {
    source.copy(target, at, entry.offset, entry.offset + FIELD.path);
    target.write(entry.path, at + FIELD.path, 'latin1');
    at += sizeOf(entry);
  }
}

/** An index of only these entries of `source`, none of which may be flagged. Its checksum is zeros, as `index.skipHash` leaves it. */
export function indexOf(source: Buffer, entries: IndexEntry[]): Buffer {
  const length = entries.reduce((sum, entry) => sum + sizeOf(entry), HEADER_BYTES);
  const bytes = Buffer.alloc(length + HASH_BYTES);
  bytes.write('DIRC');
  bytes.writeUInt32BE(2, 4);
  bytes.writeUInt32BE(entries.length, 8);
  (source.readUInt32BE(4) === 4 ? copyWithPaths : copyWhole)(source, entries, bytes);
  return bytes;
}
