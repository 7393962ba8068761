import { type CheckResult, failedOf } from '../../engine/checks/check-result.ts';
import { type Awaiting, awaitingTests } from '../../engine/checks/missing-tests.ts';
import { featuresOf } from '../../engine/mission/state/feature.ts';
import { layoutOf, type Mission } from '../../engine/mission/state/mission.ts';
import type { Ports } from '../ports.ts';

/** Those of these features' own checks that only wait for tests which `tree` does not have. */
export async function awaitingTestsOf(
  { workspace }: Ports,
  m: Mission,
  features: string[],
  { tree, results }: { tree: string; results: CheckResult[] },
): Promise<Awaiting[]> {
  const own = featuresOf(m, features).map(({ spec }) => spec.check);
  const failed = failedOf(results).filter(({ command }) => own.includes(command));
  return failed.length ? awaitingTests(failed, await workspace.pathsIn(tree), layoutOf(m)) : [];
}
