import type { Event } from '../journal/events.ts';
import type { Lease } from '../mission/state/agents.ts';
import { latestCheck } from '../mission/state/checks.ts';
import type { Feature } from '../mission/state/feature.ts';
import { allChecks, featuresOf, inCompletionOrder, isLeftOut, ownChecks } from '../mission/state/feature.ts';
import { familyOf } from '../mission/state/graph.ts';
import { type Mission, wideChecks } from '../mission/state/mission.ts';
import { lines } from '../wording.ts';
import type { CheckResult } from './check-result.ts';
import { commandsOf, failedOf } from './check-result.ts';
import { wasAlwaysTooSlow } from './faults.ts';
import { judged, unanswered } from './old-failures.ts';
import { hasPassed, needsWork, standingFeatures } from './standing.ts';
import { failureText } from './wording.ts';

/** For each failing command that was traced, the features whose agent's change made it fail. */
export type Culprits = Map<string, string[]>;

const TRACED = 'It passed until this feature’s files changed.';

/** The commands that open work answers for. */
export const awaitedChecks = (m: Mission): Set<string> => new Set(m.features.filter(needsWork).flatMap(allChecks));

/** The checks for which features other than this lease's were reopened. */
export function brokenByOthers(m: Mission, lease: Lease): Set<string> {
  const reopened = m.features.filter(
    ({ spec, setback }) => setback?.cause === 'regression' && !lease.features.includes(spec.id),
  );
  return new Set(reopened.flatMap(({ extraChecks }) => extraChecks));
}

/** The one that was finished last, and rather not one whose side effect would be repeated. */
function latestOf(features: Feature[]): Feature | undefined {
  const finished = inCompletionOrder(features.filter((feature) => feature.spec.kind === 'work' && hasPassed(feature)));
  return finished.findLast(({ spec }) => !spec.sideEffect) ?? finished.at(-1);
}

/**
 * Who answers for a failure that was not traced. While work remains, a mission-wide check proves nothing against a
 * finished feature: its tests may simply have come first.
 */
function suspects(m: Mission, { command }: CheckResult, failed: CheckResult[]): Feature[] {
  const wide = wideChecks(m);
  // Tests of a feature that the person left out may still be there, and the validator that is due can remove them.
  const leftOut = m.workspace.passTree !== m.workspace.tree && m.features.some(isLeftOut);
  if (wide.includes(command) && (leftOut || m.features.some(needsWork))) return [];
  const standing = standingFeatures(m);
  const owners = standing.filter((feature) => ownChecks(feature).includes(command));
  if (owners.length)
    return owners.flatMap((owner) => (owner.spec.kind === 'group' ? familyOf(m, owner.spec.id) : owner));
  // A failing mission-wide check is explained by any feature whose own check fails too.
  return wide.includes(command) && failed.every((each) => wide.includes(each.command)) ? standing : [];
}

/** Reopens finished features for checks that fail. Once a cause is traced, other failures wait: it may explain them too. */
export function regressions(m: Mission, results: CheckResult[], culprits: Culprits = new Map()): Event[] {
  const failed = failedOf(results);
  if (!failed.length) return [];
  const awaited = awaitedChecks(m);
  const counting = failed.filter((result) => !awaited.has(result.command) && !wasAlwaysTooSlow(m, result));
  const culpritOf = ({ command }: CheckResult): Feature[] => featuresOf(m, culprits.get(command) ?? []);
  const traced = counting.filter((result) => culpritOf(result).some((each) => !isLeftOut(each)));
  const broken = new Map<Feature, CheckResult[]>();
  for (const result of traced.length ? traced : counting) {
    const feature = latestOf(traced.length ? culpritOf(result) : suspects(m, result, failed));
    if (feature) broken.set(feature, [...(broken.get(feature) ?? []), result]);
  }
  return [...broken].map(([feature, its]) => reopened(feature, its, traced.length ? TRACED : undefined));
}

const reopened = ({ spec }: Feature, failed: CheckResult[], why: string | undefined): Event => ({
  type: 'reopened',
  feature: spec.id,
  cause: 'regression',
  reason: lines(`Reopened: ${failureText(failed)}`, why),
  extraChecks: commandsOf(failed),
});

/** The person wants the tests mended that failed before the mission. The last feature's next worker does it. */
export function mendOldFailures(m: Mission): Event[] {
  const feature = latestOf(standingFeatures(m));
  const failed = wideChecks(m)
    .flatMap((command) => latestCheck(m, command)?.result ?? [])
    .filter((result) => unanswered(m, [result]).length > 0)
    .map((result): CheckResult => judged({ ...m, baseline: { ...m.baseline, answer: 'mend' } }, result));
  return feature && failed.length
    ? [reopened(feature, failed, 'This is older than the mission, and the person wants it mended.')]
    : [];
}
