import { appendFileSync, existsSync, readFileSync, rmSync, type Stats, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { readScratch, writeScratch } from '../files/scratch-file.ts';
import type { RawPath, Store } from '../git/git.ts';

/** Git compares whole seconds, so it misses a `chmod` in the second of a file's last change. */
const UNSETTLED_MS = 1000;

/** For each snapshot, a line `<mode> <path in JSON>` for all that it looked at, then a line with its id. */
const logPath = ({ gitDir }: Store): string => join(gitDir, 'modes');
const unsettledPath = ({ gitDir }: Store): string => join(gitDir, 'unsettled.json');
const putOffPath = ({ gitDir }: Store): string => join(gitDir, 'modes-put-off');

const readLog = (store: Store): string => (existsSync(logPath(store)) ? readFileSync(logPath(store), 'utf8') : '');

const entryOf = (tree: string, modes: [RawPath, number][]): string =>
  `\n${modes.map(([path, mode]) => `${mode.toString(8)} ${JSON.stringify(path)}\n`).join('')}${tree}\n`;

/** The paths whose modes the next snapshot must look at, whatever git says. */
export const unsettledPaths = (store: Store): RawPath[] => readScratch(unsettledPath(store)) ?? [];

/** Borrowed files are not looked at. Their modes are first needed to undo an agent's work, whose dispatch takes a snapshot. */
export const putOffModes = (store: Store): void => writeFileSync(putOffPath(store), '');
export const areModesPutOff = (store: Store): boolean => existsSync(putOffPath(store));
export const noteModesCaughtUp = (store: Store): void => rmSync(putOffPath(store), { force: true });

/** Kept beside the trees, since a change of mode alone is no change to the work. */
export function noteModes(store: Store, tree: string, seen: Map<RawPath, Stats | undefined>, began: Date): void {
  const present = [...seen].flatMap(([path, stats]) => (stats ? [{ path, stats }] : []));
  appendFileSync(
    logPath(store),
    entryOf(
      tree,
      present.map(({ path, stats }) => [path, stats.mode]),
    ),
  );
  const unsettled = present.filter(({ stats }) => stats.isFile() && stats.ctimeMs > began.getTime() - UNSETTLED_MS);
  writeScratch(
    unsettledPath(store),
    unsettled.map(({ path }) => path),
  );
}

/** The modes when this snapshot was last taken. A line that a kill has torn is passed over. */
export function modesIn(store: Store, tree: string): Map<RawPath, number> {
  const log = readLog(store);
  const lines = log.slice(0, log.lastIndexOf(`\n${tree}\n`) + 1).matchAll(/^([0-7]+) ("(?:[^"\\\n]|\\.)*")$/gm);
  return new Map([...lines].map(([, mode = '', path = '']) => [JSON.parse(path), Number.parseInt(mode, 8)]));
}

/** Rewriting the log is slow in a large project, so it waits until the log is twice as long as its longest entry. */
export function trimModes(store: Store, tree: string): void {
  const log = readLog(store);
  const longest = log.split('\n\n').reduce((most, entry) => Math.max(most, entry.length), 0);
  if (log.length <= 2 * longest) return;
  writeFileAtomic.sync(logPath(store), entryOf(tree, [...modesIn(store, tree)]), { fsync: false });
}
