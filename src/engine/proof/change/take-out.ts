import { splitTests } from '../../ecosystems/inline-tests.ts';
import type { Written } from '../mutants/mutants.ts';
import { type Hunk, hunksBetween } from './line-diff.ts';

/** A file before one worker and after it. Undefined where there is no such file. */
export type Version = { before?: string; after?: string };

/** `without` is the file as it would be had the feature not been built. Null where there would be none. */
export type ChangedFile = Written & { without: string | null };

/** `at` is its place in the present file, if it is from there. */
type Line = { text: string; at?: number };

/** A stretch of the text that a worker left, and the hunks in it: the worker's `own`, and `later` ones. */
type Stretch = { from: number; to: number; own: Hunk[]; later: Hunk[] };

const growth = (hunks: Hunk[]): number =>
  hunks.reduce((sum, { from, to, start, end }) => sum + end - start - to + from, 0);

/** Hunks that overlap are in one stretch. Those that only touch are not. */
function stretchesOf(own: Hunk[], later: Hunk[]): Stretch[] {
  const stretches: Stretch[] = [];
  const isOwn = new Set(own);
  for (const hunk of [...own, ...later].sort((a, b) => a.from - b.from || a.to - b.to)) {
    if (hunk.from >= (stretches.at(-1)?.to ?? 0)) stretches.push({ from: hunk.from, to: hunk.to, own: [], later: [] });
    const stretch = stretches.at(-1) as Stretch;
    stretch.to = Math.max(stretch.to, hunk.to);
    stretch[isOwn.has(hunk) ? 'own' : 'later'].push(hunk);
  }
  return stretches;
}

/** A three-way merge. Where someone later changed the worker's very lines, that change goes with them. */
function undo(now: Line[], before: string[], after: string[]): { left: Line[]; written: Line[] } {
  const texts = now.map(({ text }) => text);
  const [left, written]: [Line[][], Line[][]] = [[], []];
  let [done, shiftBefore, shiftNow] = [0, 0, 0];
  for (const { from, to, own, later } of stretchesOf(hunksBetween(after, before), hunksBetween(after, texts))) {
    const [startBefore, startNow] = [from + shiftBefore, from + shiftNow];
    shiftBefore += growth(own);
    shiftNow += growth(later);
    if (!own.length) continue;
    left.push(
      now.slice(done, startNow),
      before.slice(startBefore, to + shiftBefore).map((text) => ({ text })),
    );
    done = to + shiftNow;
    const inserted = later.filter((hunk) => hunk.from === hunk.to);
    const isOthers = (at: number): boolean => inserted.some(({ start, end }) => start <= at && at < end);
    written.push(now.slice(startNow, done).filter((_, at) => !isOthers(startNow + at)));
  }
  return { left: [...left, now.slice(done)].flat(), written: written.flat() };
}

/** Takes one feature's changes out of a file, and leaves everyone else's. Its inline tests stay as they are now. */
export function takeOut(path: string, present: string, versions: Version[]): ChangedFile {
  const linesOf = (text = ''): string[] => splitTests(path, text).source.split('\n');
  let now: Line[] = linesOf(present).map((text, at) => ({ text, at }));
  const lines: number[] = [];
  for (const { before, after } of versions.toReversed()) {
    const { left, written } = undo(now, linesOf(before), linesOf(after));
    now = left;
    for (const { at } of written) if (at !== undefined) lines.push(at);
  }
  const without = now.map(({ text }) => text).join('\n') + splitTests(path, present).tests;
  const isNew = versions[0]?.before === undefined && !without.trim();
  return { path, text: present, lines: lines.sort((a, b) => a - b), without: isNew ? null : without };
}
