import type { Feature } from '../mission/state/feature.ts';
import { isCompleted, isImplemented, isSettled, ownChecks } from '../mission/state/feature.ts';
import { handlerIds } from '../mission/state/graph.ts';
import type { Mission } from '../mission/state/mission.ts';
import { wideChecks } from '../mission/state/mission.ts';
import { union } from '../union.ts';

/** One whose work may have been undone waits for a validator, and needs none if its check already shows the loss. */
export const hasPassed = (feature: Feature): boolean =>
  isCompleted(feature) || (isImplemented(feature) && feature.undone !== undefined);

export const needsWork = (feature: Feature): boolean => !isSettled(feature) && !hasPassed(feature);

/** Finished features whose checks must keep passing. An onFail handler's need not: a retry may undo its work. */
export function standingFeatures(m: Mission): Feature[] {
  const handlers = handlerIds(m);
  return m.features.filter((feature) => hasPassed(feature) && !handlers.has(feature.spec.id));
}

/** The checks that work so far should keep passing; once every feature is settled, all that completion needs. */
export function standingChecks(m: Mission): string[] {
  const implemented = m.features.filter(({ state }) => state.kind === 'implemented');
  return union(wideChecks(m), [...standingFeatures(m), ...implemented].flatMap(ownChecks));
}
