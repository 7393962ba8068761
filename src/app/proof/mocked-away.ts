import { isTest } from '../../engine/ecosystems/layout.ts';
import { featureOf } from '../../engine/mission/state/feature.ts';
import { layoutOf, type Mission } from '../../engine/mission/state/mission.ts';
import type { Finding } from '../../engine/proof/examination.ts';
import { isWritten } from '../../engine/proof/signs/find.ts';
import { functionsMockedAway, mayMock } from '../../engine/proof/signs/mocked-away.ts';
import { union } from '../../engine/union.ts';
import type { Ports } from '../ports.ts';
import { type Edit, versionsOf } from './agents-work.ts';

/** The functions that these features wrote, against every test that was written for them or since. */
export async function mockedAway(
  ports: Ports,
  m: Mission,
  edits: Edit[],
  features: string[],
  tree: string,
): Promise<Finding[]> {
  const pathsIn = (some: Edit[], ofTests: boolean): string[] =>
    union(some.flatMap(({ paths }) => paths)).filter(
      (path) => isWritten(path) && mayMock(path) && isTest(path, layoutOf(m)) === ofTests,
    );
  const findings: Finding[] = [];
  for (const id of features) {
    const own = edits.filter((edit) => edit.features.includes(id));
    const [first, last, paths] = [own[0], own.at(-1), pathsIn(own, false)];
    // What a refactor moves into a function is run by the earlier tests.
    if (!first || !last || !paths.length || featureOf(m, id)?.spec.refactor) continue;
    const [sources = [], tests = []] = await versionsOf(ports, [
      { from: first.from, to: last.to, paths },
      { from: first.from, to: tree, paths: pathsIn(edits.slice(edits.indexOf(first)), true) },
    ]);
    findings.push(...functionsMockedAway(sources, tests, id));
  }
  return findings;
}
