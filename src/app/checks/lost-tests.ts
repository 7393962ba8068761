import type { CheckResult } from '../../engine/checks/check-result.ts';
import { passes } from '../../engine/checks/check-result.ts';
import { judged } from '../../engine/checks/old-failures.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { lostNames } from '../../engine/proof/yardstick/lost-names.ts';
import type { Ports } from '../ports.ts';

/** A run's names are dropped as soon as it ends, so this is the one moment to compare them. A failure speaks for itself. */
export async function lostSinceBaseline(ports: Ports, m: Mission, run: CheckResult): Promise<CheckResult['lost']> {
  const isSame = ({ command }: { command: string }): boolean => command === run.command;
  if (!m.baseline.runs.some(isSame) || !passes(judged(m, run))) return undefined;
  const before = (await ports.journal.baselineResults(m)).findLast(isSame);
  return before && lostNames(before, run);
}
