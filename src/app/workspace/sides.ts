import {
  mayHoldInlineTests,
  modulesAdded,
  modulesRemoved,
  partsOf,
  sideOf,
} from '../../engine/ecosystems/inline-tests.ts';
import type { Change } from '../../engine/workspace/change.ts';
import { asFormatted } from '../../engine/workspace/formatting.ts';
import type { Ports } from '../ports.ts';

/** Each text costs a git process. */
const FILES_AT_ONCE = 8;

export type Texts = { change: Change; before: string; after: string };

/** The changed files' texts in both trees, less binary files and those that a snapshot withholds. */
export async function textsOf({ workspace }: Ports, from: string, to: string, changes: Change[]): Promise<Texts[]> {
  const read = async (change: Change): Promise<Texts> => ({
    change,
    before: change.kind === 'added' ? '' : await workspace.textIn(from, change.path),
    after: change.kind === 'deleted' ? '' : await workspace.textIn(to, change.path),
  });
  const texts: Texts[] = [];
  for (let at = 0; at < changes.length; at += FILES_AT_ONCE)
    texts.push(...(await Promise.all(changes.slice(at, at + FILES_AT_ONCE).map(read))));
  return texts.filter(({ before, after }) => !before.includes('\0') && !after.includes('\0'));
}

/** Marks which side of each file with inline tests changed, formatters' work aside. A deleted file goes as a whole. */
export async function withSides(ports: Ports, from: string, to: string, changes: Change[]): Promise<Change[]> {
  const shared = changes.filter(({ path }) => mayHoldInlineTests(path));
  if (!shared.length) return changes;
  const rewrites = ports.notes.rewrites.read() ?? [];
  const files = (await textsOf(ports, from, to, shared)).map(({ change, before, after }) => ({
    change,
    ...asFormatted({ before: partsOf(before), after: partsOf(after) }, rewrites),
  }));
  const moved = { from: files.flatMap(modulesRemoved), to: files.flatMap(modulesAdded) };
  const sides = new Map(files.map((file) => [file.change, sideOf(file, moved)]));
  return changes.map((change) => {
    const side = change.kind !== 'deleted' && sides.get(change);
    return side ? { ...change, side } : change;
  });
}
