import { SNAPSHOT } from '../../engine/ecosystems/test-syntax.ts';
import { layoutOf, type Mission } from '../../engine/mission/state/mission.ts';
import { compareTests, type TestChange } from '../../engine/proof/yardstick/compare.ts';
import type { Difference } from '../../engine/proof/yardstick/findings.ts';
import { type Reason, reasonFor } from '../../engine/proof/yardstick/reasons.ts';
import type { Ports } from '../ports.ts';
import { type Edit, versionsOf } from './agents-work.ts';

/** The work so far: the agents' edits, the validators' reasons, and the tree that they led to. */
export type History = { m: Mission; tree: string; edits: Edit[]; reasons: Reason[] };

const keysOf = ({ file, was, title = '' }: TestChange): string[] => [`${file}\n${title}`, `${was}\n${title}`];

/** Those changes since the start that some agent made, each with the reason that still covers it. */
export async function differencesInTests(
  ports: Ports,
  { m, tree, edits, reasons }: History,
  changes: TestChange[],
): Promise<Difference[]> {
  const paths = new Set(changes.flatMap(({ file, was }) => [file, was]));
  const latest = new Map([...paths].map((path) => [path, reasonFor(reasons, [path])]));
  const reasonOf = ({ file, was }: TestChange): Reason | undefined => latest.get(file) ?? latest.get(was);
  const covered = new Map<string, Set<string>>();
  for (const change of changes) {
    const from = reasonOf(change)?.tree;
    if (from) covered.set(from, (covered.get(from) ?? new Set()).add(change.file).add(change.was));
  }
  const byAgents = edits.map((edit) => ({ ...edit, paths: edit.paths.filter((path) => paths.has(path)) }));
  const sinceReasons = [...covered].map(([from, files]) => ({ from, to: tree, paths: [...files] }));
  const found = (await versionsOf(ports, [...byAgents, ...sinceReasons])).map((files) =>
    compareTests(files, layoutOf(m)).changes.flatMap(keysOf),
  );
  const authors = new Map(byAgents.flatMap((edit, at) => (found[at] ?? []).map((key) => [key, edit] as const)));
  const byChecks = new Set(m.workspace.madeByChecks);
  const changedAgain = new Set(found.slice(byAgents.length).flat());
  return changes.flatMap((test): Difference | [] => {
    const keys = keysOf(test);
    const author = keys.map((key) => authors.get(key)).find(Boolean);
    const reason = reasonOf(test);
    // A runner that is told to update its snapshots does so while the engine runs it.
    if (!author && !(SNAPSHOT.test(test.file) && byChecks.has(test.file))) return [];
    // What changed after the reason may be the person's doing.
    const isLater = !author || edits.findLastIndex(({ to }) => to === reason?.tree) < byAgents.indexOf(author);
    const isStale = isLater && keys.some((key) => changedAgain.has(key));
    return { file: test.file, feature: author?.features[0], test, reason: isStale ? undefined : reason };
  });
}
