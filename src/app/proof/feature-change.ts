import { holdsBehaviour } from '../../engine/ecosystems/file-kinds.ts';
import { isTest } from '../../engine/ecosystems/layout.ts';
import type { Feature } from '../../engine/mission/state/feature.ts';
import { layoutOf } from '../../engine/mission/state/mission.ts';
import { stepsOf, workersOf } from '../../engine/proof/change/steps.ts';
import { type ChangedFile, takeOut, type Version } from '../../engine/proof/change/take-out.ts';
import type { Change } from '../../engine/workspace/change.ts';
import type { Ports } from '../ports.ts';
import { textsOf, withSides } from '../workspace/sides.ts';
import type { Work } from './examiner.ts';

/** `start` is the tree before a feature's first worker, and `tests` are those that anyone has changed since. */
export type FeatureChange = { files: ChangedFile[]; start: string; tests: Change[] };

/** Undefined if the snapshots do not hold its source: one was lost, or its files are binary or have a secret in them. */
export async function changeOf(ports: Ports, { m, tree }: Work, feature: Feature): Promise<FeatureChange | undefined> {
  const { workspace } = ports;
  const layout = layoutOf(m);
  const start = workersOf(m, feature)[0]?.tree ?? tree;
  const versions = new Map<string, Version[]>();
  let changesSource = false;
  for (const { from, to, isOwn } of stepsOf(m, feature)) {
    const changes = await workspace.changes(from, to);
    if (!changes) return undefined;
    const source = changes.filter(({ path }) => isOwn(path) && holdsBehaviour(path) && !isTest(path, layout));
    changesSource ||= source.length > 0;
    for (const { change, before, after } of await textsOf(ports, from, to, source))
      versions.set(change.path, [
        ...(versions.get(change.path) ?? []),
        { before: change.kind === 'added' ? undefined : before, after },
      ]);
  }
  if (!versions.size) return changesSource ? undefined : { files: [], start, tests: [] };
  const since = await workspace.changes(start, tree);
  if (!since) return undefined;
  // A file that is as it was at the start holds nothing of the feature's.
  const present = await textsOf(
    ports,
    start,
    tree,
    since.filter(({ path }) => versions.has(path)),
  );
  return {
    files: present.map(({ change: { path }, after }) => takeOut(path, after, versions.get(path) ?? [])),
    start,
    tests: (await withSides(ports, start, tree, since)).filter(
      ({ path, side }) => isTest(path, layout) || side === 'tests' || side === 'both',
    ),
  };
}
