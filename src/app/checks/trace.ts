import { failedOf } from '../../engine/checks/check-result.ts';
import type { Point } from '../../engine/checks/history.ts';
import { historyOf, idOf, showsFailure } from '../../engine/checks/history.ts';
import type { Judged } from '../../engine/checks/old-failures.ts';
import type { CheckPlan } from '../../engine/checks/plan.ts';
import { isQuick } from '../../engine/checks/plan.ts';
import type { Culprits } from '../../engine/checks/regressions.ts';
import { awaitedChecks, brokenByOthers, regressions } from '../../engine/checks/regressions.ts';
import { needsWork } from '../../engine/checks/standing.ts';
import type { Lease } from '../../engine/mission/state/agents.ts';
import { allChecks, featuresOf } from '../../engine/mission/state/feature.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { wideChecks } from '../../engine/mission/state/mission.ts';
import { update } from '../mission/transact.ts';
import type { Ports } from '../ports.ts';
import type { Checked, Checkout } from './run-checks.ts';
import { runChecks, runInCopy } from './run-checks.ts';

// Not every check runs at every handoff, so a failure may be older than the last agent. Its cause is found by running the
// check on recorded trees, in a scratch copy.

/** At one time. One cause often breaks many checks. */
const MAX_TRACED = 3;

/** Runs checks while no agent is judged, and reopens the feature that made one fail. */
export async function checkAndReopen(
  ports: Ports,
  before: Mission,
  plan: CheckPlan,
  checkout: Checkout,
): Promise<Checked> {
  const checked = await runChecks(ports, before, plan, checkout);
  const { m, results, tree } = checked;
  const failed = plan.reopens ? failedOf(results) : [];
  if (!failed.length) return checked;
  const awaited = awaitedChecks(m);
  // A quick mission-wide check ran at each handoff, so open work knows of its failure already.
  const isNews = (command: string): boolean =>
    !awaited.has(command) && !(wideChecks(m).includes(command) && isQuick(m, command) && m.features.some(needsWork));
  const toTrace = failed.filter(({ command }) => isNews(command)).sort((a, b) => a.ms - b.ms);
  const culprits: Culprits = new Map();
  for (const result of toTrace.slice(0, MAX_TRACED)) {
    const points = historyOf(m, result.command, tree);
    const cause = points.length === 2 ? points[1] : await firstToFail(ports, m, result, points);
    if (cause) culprits.set(result.command, cause.by);
  }
  return regressions(m, results, culprits).length
    ? { ...checked, m: await update(ports, (now) => regressions(now, results, culprits)) }
    : checked;
}

/** A gate's results, less the failures that were there before this agent began. Their own features are reopened. */
export async function withoutEarlierFailures(ports: Ports, lease: Lease, checked: Checked): Promise<Checked> {
  const own = new Set(featuresOf(checked.m, lease.features).flatMap(allChecks));
  const suspect = failedOf(checked.results).filter(
    ({ command }) => !own.has(command) && lease.passing.includes(command),
  );
  const culprits: Culprits = new Map();
  for (const result of suspect.slice(0, MAX_TRACED)) {
    const points = historyOf(checked.m, result.command, lease.tree, lease.at);
    const cause = await firstToFail(ports, checked.m, result, points);
    if (cause) culprits.set(result.command, cause.by);
  }
  if (!culprits.size) return checked;
  const earlier = suspect.filter(({ command }) => culprits.has(command));
  const m = await update(ports, (now) => regressions(now, earlier, culprits));
  const others = brokenByOthers(m, lease);
  return { ...checked, m, results: checked.results.filter(({ command }) => !others.has(command)) };
}

/** Undefined unless the copy shows what the project did: a pass at the first point, and this failure at the last. */
function firstToFail(ports: Ports, m: Mission, failure: Judged, points: Point[]): Promise<Point | undefined> {
  if (points.length < 2) return Promise.resolve(undefined);
  return ports.workspace.inCopy(async ({ folder, env, fill }) => {
    const failsAt = async (index: number): Promise<boolean> => {
      const point = points[index] as Point;
      await fill(point.tree, point.layers);
      return showsFailure(failure, await runInCopy(ports, m, failure.command, { folder, env, tree: idOf(point) }));
    };
    let [good, bad] = [0, points.length - 1];
    if (!(await failsAt(bad)) || (await failsAt(good))) return undefined;
    while (bad - good > 1) {
      const middle = Math.floor((good + bad) / 2);
      if (await failsAt(middle)) bad = middle;
      else good = middle;
    }
    return points[bad];
  });
}
