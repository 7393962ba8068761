import {
  closeSync,
  fdatasyncSync,
  fsyncSync,
  lstatSync,
  openSync,
  readFileSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { checkValue } from '../../engine/document/problems.ts';
import { type Entry, entrySchema, JOURNAL_VERSION } from '../../engine/journal/events.ts';
import { upgradeEntry } from '../../engine/journal/upgrade.ts';
import { stampOf } from '../files/scratch-file.ts';
import { journalPath, type Project } from '../project.ts';
import { backUpJournal } from './backup.ts';
import { keptFolder } from './own-folder.ts';

const NEWLINE = 0x0a;
const MAX_BYTES = 500 * 1024 * 1024;

/** Where the sound part of a journal ends. What follows it is a torn last line. */
export type JournalEnd = { stamp: string; size: number; sound: number; endsLine: boolean };
export type Damage = { problem: string; newer?: boolean };

function parseLine(line: string): Entry | Damage {
  let value: unknown;
  try {
    value = upgradeEntry(JSON.parse(line));
  } catch {
    return { problem: 'it is not JSON' };
  }
  const version = (value as { v?: unknown } | null)?.v;
  if (typeof version === 'number' && version > JOURNAL_VERSION) return { problem: `format ${version}`, newer: true };
  const entry = entrySchema.safeParse(value);
  if (entry.success) return entry.data;
  const checked = checkValue(value, entrySchema);
  return { problem: checked.ok ? 'it is not an entry' : (checked.problems[0] ?? '') };
}

function bytesOf(path: string): Buffer | Damage {
  try {
    const stats = lstatSync(path);
    if (!stats.isFile()) return { problem: `${path} is not a regular file.` };
    if (stats.size > MAX_BYTES) return { problem: `${path} is larger than the limit of ${MAX_BYTES} bytes.` };
    return readFileSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return Buffer.alloc(0);
    if (code === 'EACCES' || code === 'EPERM') return { problem: `${path} cannot be read (${code}).` };
    throw error;
  }
}

/** Hands each entry of the journal in `dir` to `visit`, up to any damage. */
export function readJournal(dir: string, visit: (entry: Entry) => void): JournalEnd & { damage?: Damage } {
  const path = journalPath(dir);
  const stamp = stampOf(path);
  const bytes = bytesOf(path);
  if ('problem' in bytes) return { stamp, size: 0, sound: 0, endsLine: true, damage: bytes };
  const decoder = new TextDecoder();
  const endAt = (sound: number): JournalEnd => ({
    stamp,
    size: bytes.length,
    sound,
    endsLine: sound === 0 || bytes[sound - 1] === NEWLINE,
  });
  for (let start = 0, number = 1; start < bytes.length; number++) {
    const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    const line = decoder.decode(bytes.subarray(start, end)).trim();
    const entry = line ? parseLine(line) : undefined;
    if (entry && 'problem' in entry) {
      if (entry.newer)
        return {
          ...endAt(start),
          damage: {
            newer: true,
            problem: `${path} was written by a newer Mission (${entry.problem}). Update the plugin.`,
          },
        };
      return end === bytes.length
        ? endAt(start)
        : { ...endAt(start), damage: { problem: `${path} is damaged at line ${number}: ${entry.problem}` } };
    }
    if (entry) visit(entry);
    start = end;
  }
  return endAt(bytes.length);
}

/** Appends durably. Gives undefined, having written nothing, if someone else has written since `end` was read. */
export function appendEntry(project: Project, end: JournalEnd, entry: Entry): JournalEnd | undefined {
  const path = journalPath(project.dir);
  const line = Buffer.from(`${end.endsLine ? '' : '\n'}${JSON.stringify(entry)}\n`);
  const isTorn = end.sound < end.size;
  if (isTorn && stampOf(path) === end.stamp)
    writeFileSync(join(project.dir, keptFolder(project), 'journal-torn-line'), readFileSync(path).subarray(end.sound));
  // Nothing slow may stand between this look and the write.
  if (stampOf(path) !== end.stamp) return undefined;
  if (isTorn) truncateSync(path, end.sound);
  const file = openSync(path, 'a');
  try {
    writeFileSync(file, line);
    fdatasyncSync(file);
  } finally {
    closeSync(file);
  }
  if (end.sound === 0) syncFolder(project.dir);
  const size = end.sound + line.length;
  const stamp = stampOf(path);
  backUpJournal(project, end.sound, line);
  // A rival who took the lock during the flush has written too, and no cache may pass for a fold of that.
  return { stamp: lstatSync(path).size === size ? stamp : 'overtaken', size, sound: size, endsLine: true };
}

/** Makes a new file's name survive a power cut. */
function syncFolder(path: string): void {
  try {
    const folder = openSync(path, 'r');
    try {
      fsyncSync(folder);
    } finally {
      closeSync(folder);
    }
  } catch {
    // Windows and some network file systems cannot flush a folder.
  }
}
