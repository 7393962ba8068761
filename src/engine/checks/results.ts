import type { Event } from '../journal/events.ts';
import { familyOf, handlerIds, lineageOf } from '../mission/schedule/graph.ts';
import {
  checkOf,
  type Feature,
  featuresOf,
  isSettled,
  type Lease,
  type Mission,
  union,
} from '../mission/state/mission.ts';
import { clip, lines } from '../wording.ts';
import type { CheckResult } from './check-result.ts';

const FAILURES_SHOWN = 3;
const VERBS = {
  pass: 'passes',
  fail: 'fails',
  timeout: 'ran out of time',
  'no-tests': 'ran no tests, which is not a pass',
};

export const ownChecks = ({ spec }: Feature): string[] =>
  [spec.check, spec.loop?.until].filter((command) => command !== undefined);
export const failedOf = (results: CheckResult[]): CheckResult[] =>
  results.filter((result) => result.outcome !== 'pass');
export const commandsOf = (results: CheckResult[]): string[] => results.map((result) => result.command);
export const outcomeText = (result: CheckResult): string => `\`${clip(result.command, 300)}\` ${VERBS[result.outcome]}`;

export function failureText(failed: CheckResult[]): string {
  const more = failed.length - FAILURES_SHOWN;
  const shown = failed
    .slice(0, FAILURES_SHOWN)
    .map((result, index) => lines(outcomeText(result), index === 0 ? result.output : clip(result.output, 400)));
  return lines(shown, more > 0 && `${more} more checks fail.`);
}

/** One whose work may have been undone waits for a validator, and needs none if its check already shows the loss. */
const hasPassed = ({ status, undone }: Feature): boolean =>
  status === 'completed' || (status === 'implemented' && undone !== undefined);

export const needsWork = (feature: Feature): boolean => !isSettled(feature) && !hasPassed(feature);

/** Finished features whose checks must keep passing. An onFail handler's need not: a retry may undo its work. */
function standingFeatures(m: Mission): Feature[] {
  const handlers = handlerIds(m);
  return m.features.filter((feature) => hasPassed(feature) && !handlers.has(feature.spec.id));
}

/** The checks that work so far should keep passing; once every feature is settled, all that completion needs. */
export function standingChecks(m: Mission): string[] {
  const implemented = m.features.filter((feature) => feature.status === 'implemented' && !feature.deferred.length);
  return union(m.plan?.checks ?? [], [...standingFeatures(m), ...implemented].flatMap(ownChecks));
}

/** The checks of the mission and of includes in which these features are the last open ones. */
function closingChecks(m: Mission, features: Feature[]): string[] {
  const closes = (scope: Feature[]): boolean =>
    scope.every((each) => isSettled(each) || each.spec.kind === 'group' || features.includes(each));
  const groups = features.flatMap((feature) => lineageOf(m, feature)).filter(({ spec }) => spec.kind === 'group');
  const closing = groups.filter((group) => closes(familyOf(m, group.spec.id)));
  return union(closing.flatMap(ownChecks), closes(m.features) ? (m.plan?.checks ?? []) : []);
}

export function requiredChecks(m: Mission, lease: Pick<Lease, 'job' | 'features' | 'passing'>): string[] {
  const features = featuresOf(m, lease.features);
  const passing = new Set(lease.passing);
  return union(
    features.flatMap((feature) => [...ownChecks(feature), ...feature.owed]),
    lease.job === 'judge' || lease.job === 'revalidate' ? closingChecks(m, features) : [],
    standingChecks(m).filter((command) => passing.has(command)),
  );
}

/** A known result for this very tree. A gate reuses only passes: no agent is refused on an old failure. */
export function reusable(
  m: Mission,
  command: string,
  tree: string,
  reuse: 'any' | 'passes' | 'none',
): CheckResult | undefined {
  const known = checkOf(m, command);
  if (known?.tree !== tree || reuse === 'none') return undefined;
  return reuse === 'any' || known.result.outcome === 'pass' ? known.result : undefined;
}

/**
 * Reopens finished features whose checks fail. While work remains, a command that open work also answers for
 * proves nothing against a finished feature: its tests may simply have come first.
 */
export function regressions(m: Mission, results: CheckResult[]): Event[] {
  const failed = failedOf(results);
  if (!failed.length) return [];
  const open = m.features.filter(needsWork);
  const wide = m.plan?.checks ?? [];
  // Tests of a feature that the person left out may still be there, and the validator that is due can remove them.
  const leftOut = m.passTree !== m.tree && m.features.some(({ skipped }) => skipped === 'person');
  const awaited = new Set(
    open.length || leftOut ? [...wide, ...open.flatMap((each) => [...ownChecks(each), ...each.owed])] : [],
  );
  const standing = standingFeatures(m);
  const broken = new Map<Feature, CheckResult[]>();
  for (const result of failed.filter(({ command }) => !awaited.has(command))) {
    const owners = standing.filter((feature) => ownChecks(feature).includes(result.command));
    // A failing mission-wide check is explained by any feature whose own check fails too.
    const explained = !owners.length && failed.some(({ command }) => !wide.includes(command));
    const scope = owners.length
      ? owners.flatMap((owner) => (owner.spec.kind === 'group' ? familyOf(m, owner.spec.id) : owner))
      : wide.includes(result.command) && !explained
        ? standing
        : [];
    const candidates = scope
      .filter((feature) => feature.spec.kind === 'work' && hasPassed(feature))
      .sort((a, b) => (a.completedAt ?? 0) - (b.completedAt ?? 0));
    const culprit = candidates.findLast(({ spec }) => !spec.sideEffect) ?? candidates.at(-1);
    if (culprit) broken.set(culprit, [...(broken.get(culprit) ?? []), result]);
  }
  return [...broken].map(([{ spec }, its]) => ({
    type: 'reopened',
    feature: spec.id,
    reason: `Reopened: ${failureText(its)}`,
    owed: commandsOf(its),
  }));
}
