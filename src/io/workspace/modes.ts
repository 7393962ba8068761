import { appendFileSync, existsSync, readFileSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { readScratch, writeScratch } from '../files/scratch-file.ts';
import type { RawPath, Store } from '../git/git.ts';

/** Git compares whole seconds, so it misses a `chmod` in the second of a file's last change. */
const UNSETTLED_MS = 1000;

/** For each snapshot, a line `<mode> <path in JSON>` for all that it looked at, then a line with its id. */
const logPath = ({ gitDir }: Store): string => join(gitDir, 'modes');
const unsettledPath = ({ gitDir }: Store): string => join(gitDir, 'unsettled.json');

const entryOf = (tree: string, modes: [RawPath, number][]): string =>
  `\n${modes.map(([path, mode]) => `${mode.toString(8)} ${JSON.stringify(path)}\n`).join('')}${tree}\n`;

/** The paths whose modes the next snapshot must look at, whatever git says. */
export const unsettledPaths = (store: Store): RawPath[] => readScratch(unsettledPath(store)) ?? [];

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
  const log = existsSync(logPath(store)) ? readFileSync(logPath(store), 'utf8') : '';
  const lines = log.slice(0, log.lastIndexOf(`\n${tree}\n`) + 1).matchAll(/^([0-7]+) ("(?:[^"\\\n]|\\.)*")$/gm);
  return new Map([...lines].map(([, mode = '', path = '']) => [JSON.parse(path), Number.parseInt(mode, 8)]));
}

export function keepOnlyModesOf(store: Store, tree: string): void {
  writeFileAtomic.sync(logPath(store), entryOf(tree, [...modesIn(store, tree)]), { fsync: false });
}
