import type { Plan } from '../plan/plan.ts';
import { type Review, reviewRevision } from '../plan/revision.ts';
import { listed } from '../wording.ts';
import { type Feature, idsOf, type Mission, planOf } from './mission.ts';

const hasBegun = (feature: Feature): boolean =>
  feature.attempts > 0 || (feature.status !== 'pending' && feature.skipped !== 'standby');

/** What stands in the way of replacing the mission's plan with this one. */
export function reviewPlan(m: Mission, next: Plan): Review {
  const current = planOf(m);
  if (!current) return { refusals: [], needsApproval: [] };
  const { refusals, needsApproval } = reviewRevision(current, next, {
    fixed: m.planFile !== undefined,
    begun: new Set(idsOf(m.features.filter(hasBegun))),
    failed: new Set(idsOf(m.features.filter(({ status }) => status === 'failed'))),
  });
  const kept = new Set(next.features.map(({ id }) => id));
  const busy = m.leases.flatMap((lease) => lease.features).filter((id) => !kept.has(id));
  if (busy.length) refusals.push(`An agent is working on ${listed(busy)}. Keep that in the plan until it returns.`);
  return { refusals, needsApproval: needsApproval.map((what) => `The new plan would ${what}`) };
}
