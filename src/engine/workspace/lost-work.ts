import type { Actor } from '../guard/context.ts';

/** One file's text: as last committed (empty if never), as the person left it, and now (undefined if deleted). */
export type Versions = { committed: string; persons: string; now: string | undefined };

const linesOf = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || []);
/** Chinese and Japanese put no spaces between words. */
const WORD = /\p{Ideographic}|(?:(?!\p{Ideographic})[\p{L}\p{N}_]){1,200}/gu;
const wordsOf = (lines: string[]): Set<string> => new Set(lines.join('\n').match(WORD));

function without(items: Iterable<string>, others: Iterable<string>): string[] {
  const known = new Set(others);
  return [...items].filter((item) => !known.has(item));
}

/**
 * Whether the person's work is gone from a file, and not just edited, reformatted or moved. Their work is the words that
 * they brought to it, and it is gone when most of those are. `moved` holds the lines that other files have gained.
 */
export function isLost({ committed, persons, now }: Versions, moved: string[]): boolean {
  const [before, theirs, after] = [linesOf(committed), linesOf(persons), linesOf(now ?? '')];
  const added = without(theirs, before);
  const stayed = without(added, linesOf(moved.join('\n')));
  const words = without(wordsOf(added), wordsOf(before));
  if (words.length > 0) return without(words, wordsOf([...after, ...without(added, stayed)])).length * 2 > words.length;
  if (now === undefined) return persons !== committed;
  // They only deleted, reordered or changed signs, so only a return to the committed text shows a loss.
  const removed = without(before, theirs);
  if (added.length + removed.length === 0) return now === committed && persons !== committed;
  return without(removed, after).length === 0 && without(stayed, after).length === added.length;
}

/** Whose the uncommitted work in the project is. */
export type WorkNote = {
  mission: string;
  /** Changes up to this snapshot have been put down to the person or an agent. */
  tree: string;
  /** Each file with the person's work, and the snapshot that holds it as they left it. */
  persons: { path: string; tree: string }[];
  /** The leases that have not passed the handoff gate, and what was uncommitted when each was granted. */
  leases: { id: string; actor: Actor; tree: string; uncommitted: string[] }[];
};
