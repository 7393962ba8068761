import type { Event } from '../journal/events.ts';
import type { Feature } from '../mission/state/feature.ts';
import { allChecks, inCompletionOrder, isLeftOut, ownChecks } from '../mission/state/feature.ts';
import { familyOf } from '../mission/state/graph.ts';
import { type Mission, wideChecks } from '../mission/state/mission.ts';
import type { CheckResult } from './check-result.ts';
import { commandsOf, failedOf } from './check-result.ts';
import { hasPassed, needsWork, standingFeatures } from './standing.ts';
import { failureText } from './wording.ts';

/**
 * Reopens finished features whose checks fail. While work remains, a command that open work also answers for
 * proves nothing against a finished feature: its tests may simply have come first.
 */
export function regressions(m: Mission, results: CheckResult[]): Event[] {
  const failed = failedOf(results);
  if (!failed.length) return [];
  const open = m.features.filter(needsWork);
  const wide = wideChecks(m);
  // Tests of a feature that the person left out may still be there, and the validator that is due can remove them.
  const leftOut = m.workspace.passTree !== m.workspace.tree && m.features.some(isLeftOut);
  const awaited = new Set(open.length || leftOut ? [...wide, ...open.flatMap(allChecks)] : []);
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
    const candidates = inCompletionOrder(scope.filter((feature) => feature.spec.kind === 'work' && hasPassed(feature)));
    const culprit = candidates.findLast(({ spec }) => !spec.sideEffect) ?? candidates.at(-1);
    if (culprit) broken.set(culprit, [...(broken.get(culprit) ?? []), result]);
  }
  return [...broken].map(([{ spec }, its]) => ({
    type: 'reopened',
    feature: spec.id,
    cause: 'regression',
    reason: `Reopened: ${failureText(its)}`,
    extraChecks: commandsOf(its),
  }));
}
