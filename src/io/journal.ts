import { closeSync, fdatasyncSync, lstatSync, openSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkValue } from '../engine/document/problems.ts';
import { type Entry, entrySchema, JOURNAL_VERSION } from '../engine/mission/events.ts';
import { keptFolder } from './own-folder.ts';
import { stampOf } from './scratch-file.ts';
import { journalPath, type Site } from './site.ts';

const NEWLINE = 0x0a;

/** Where the sound part of a journal ends. What follows it is a torn last line. */
export type JournalEnd = { stamp: string; size: number; sound: number; endsLine: boolean };
export type Damage = { problem: string; newer?: boolean };

function parseLine(line: string): Entry | Damage {
  let value: unknown;
  try {
    value = JSON.parse(line);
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

/** Hands each entry of the journal in `dir` to `visit`, up to any damage. */
export function readJournal(dir: string, visit: (entry: Entry) => void): JournalEnd & { damage?: Damage } {
  const path = journalPath(dir);
  const stamp = stampOf(path);
  const stats = lstatSync(path, { throwIfNoEntry: false });
  const empty = { stamp, size: 0, sound: 0, endsLine: true };
  if (!stats) return empty;
  if (!stats.isFile()) return { ...empty, damage: { problem: `${path} is not a regular file.` } };
  const bytes = readFileSync(path);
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
export function appendEntry(site: Site, end: JournalEnd, entry: Entry): JournalEnd | undefined {
  const path = journalPath(site.dir);
  const line = Buffer.from(`${end.endsLine ? '' : '\n'}${JSON.stringify(entry)}\n`);
  if (stampOf(path) !== end.stamp) return undefined;
  if (end.sound < end.size) {
    writeFileSync(join(site.dir, keptFolder(site), 'journal-torn-line'), readFileSync(path).subarray(end.sound));
    truncateSync(path, end.sound);
  }
  const file = openSync(path, 'a');
  try {
    writeFileSync(file, line);
    fdatasyncSync(file);
  } finally {
    closeSync(file);
  }
  const size = end.sound + line.length;
  return { stamp: stampOf(path), size, sound: size, endsLine: true };
}
