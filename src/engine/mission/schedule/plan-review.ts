import type { Plan } from '../../plan/plan.ts';
import { type Review, reviewRevision } from '../../plan/revision.ts';
import { listed } from '../../wording.ts';
import { proofOf } from '../state/features.ts';
import { featureOf, idsOf, type Mission, planOf } from '../state/mission.ts';

/** What stands in the way of replacing the mission's plan with this one. */
export function reviewPlan(m: Mission, next: Plan): Review {
  const current = planOf(m);
  if (!current) return { refusals: [], needsApproval: [] };
  const { refusals, needsApproval } = reviewRevision(current, next, {
    fixed: m.planFile !== undefined,
    open: new Set([
      ...idsOf(m.features.filter(({ status }) => status === 'failed')),
      ...m.answers.flatMap(({ question: { kind, feature }, open }) =>
        open && kind === 'checkpoint' && feature && featureOf(m, feature)?.status === 'pending' ? [feature] : [],
      ),
    ]),
  });
  const kept = new Set(next.features.flatMap(({ id, kind }) => (kind === 'work' ? [id] : [])));
  const busy = m.leases
    .flatMap((lease) => lease.features)
    .filter((id) => featureOf(m, id)?.spec.kind === 'work' && !kept.has(id));
  if (busy.length) refusals.push(`An agent is working on ${listed(busy)}. Keep that in the plan until it returns.`);
  const judged = new Set(m.leases.flatMap((lease) => (lease.role === 'validator' ? lease.features : [])));
  const reworded = next.features.filter(
    (spec) => judged.has(spec.id) && proofOf(spec) !== proofOf(featureOf(m, spec.id)?.spec ?? spec),
  );
  if (reworded.length)
    refusals.push(
      `A validator is judging ${listed(reworded.map(({ id }) => id))}. Change that once it returns, or add a feature.`,
    );
  return { refusals, needsApproval: needsApproval.map((what) => `The new plan would ${what}`) };
}
