import type { Grant } from '../journal/events.ts';
import { onlyWritesTests } from '../mission/jobs.ts';
import type { Feature } from '../mission/state/feature.ts';
import { featuresOf, isSettled } from '../mission/state/feature.ts';
import { lineageOf } from '../mission/state/graph.ts';
import type { Mission } from '../mission/state/mission.ts';
import type { Closes } from './schemas.ts';

/** A feature's parts share its milestone. */
export const milestoneOf = (m: Mission, feature: Feature): string | undefined =>
  lineageOf(m, feature).find(({ spec }) => spec.milestone)?.spec.milestone;

/** No validator follows a checkpoint, a decision or a group, so only work keeps a milestone open. */
const openWork = (m: Mission): Feature[] => m.features.filter((each) => each.spec.kind === 'work' && !isSettled(each));

const milestonesOf = (m: Mission, features: Feature[]): Set<string | undefined> =>
  new Set(features.map((feature) => milestoneOf(m, feature)));

/** What this agent would be the last validator of, if anything. A mission with no statements has no such duty. */
export function closedBy(
  m: Mission,
  { role, job, features }: Pick<Grant, 'role' | 'job' | 'features'>,
): Closes | undefined {
  if (role !== 'validator' || onlyWritesTests(job) || !m.contract.statements.length) return undefined;
  const others = openWork(m).filter(({ spec }) => !features.includes(spec.id));
  const open = milestonesOf(m, others);
  const judged = featuresOf(m, features).filter((feature) => !isSettled(feature));
  const milestones = [...milestonesOf(m, judged)].flatMap((name) => (name === undefined || open.has(name) ? [] : name));
  return milestones.length || !others.length ? { milestones, mission: !others.length } : undefined;
}

export function milestoneEndedSince(m: Mission, at: number): boolean {
  const open = milestonesOf(m, openWork(m));
  const finished = m.features.filter(({ completedAt = 0, spec }) => spec.kind === 'work' && completedAt > at);
  return [...milestonesOf(m, finished)].some((name) => name !== undefined && !open.has(name));
}
