import { coverageFaults, statementsGivenUp } from '../../contract/coverage.ts';
import type { FeatureSpec, Plan } from '../../plan/plan.ts';
import { type Review, reviewRevision } from '../../plan/revision.ts';
import { listed } from '../../wording.ts';
import { requirementOf } from '../state/adopt-plan.ts';
import { hasBegun } from '../state/agents.ts';
import { featureOf, featuresOf, idsOf, isFailed, statusOf } from '../state/feature.ts';
import { type Mission, planOf } from '../state/mission.ts';

/** What stands in the way of replacing the mission's plan with this one. */
export function reviewPlan(m: Mission, next: Plan): Review {
  const current = planOf(m);
  const uncovered = coverageFaults(m, next);
  if (!current) return { refusals: uncovered, needsApproval: [] };
  const isPending = (id: string): boolean => featuresOf(m, [id]).some((feature) => statusOf(feature) === 'pending');
  const { refusals, needsApproval } = reviewRevision(withFreeChanges(m, current, next), next, {
    fixed: m.planning.file !== undefined,
    open: new Set([
      ...idsOf(m.features.filter(isFailed)),
      ...m.conversation.answers.flatMap(({ question: { kind, feature }, open }) =>
        open && kind === 'checkpoint' && feature && isPending(feature) ? [feature] : [],
      ),
    ]),
  });
  const kept = new Set(next.features.flatMap(({ id, kind }) => (kind === 'work' ? [id] : [])));
  const busy = m.agents.leases
    .flatMap((lease) => lease.features)
    .filter((id) => featureOf(m, id)?.spec.kind === 'work' && !kept.has(id));
  if (busy.length) refusals.push(`An agent is working on ${listed(busy)}. Keep that in the plan until it returns.`);
  const judged = new Set(m.agents.leases.flatMap((lease) => (lease.role === 'validator' ? lease.features : [])));
  const reworded = next.features.filter(
    (spec) => judged.has(spec.id) && requirementOf(spec) !== requirementOf(featureOf(m, spec.id)?.spec ?? spec),
  );
  if (reworded.length)
    refusals.push(
      `A validator is judging ${listed(reworded.map(({ id }) => id))}. Change that once it returns, or add a feature.`,
    );
  const weakenings = [...needsApproval, ...statementsGivenUp(m, current, next)];
  return {
    refusals: [...refusals, ...uncovered],
    needsApproval: weakenings.map((what) => `The new plan would ${what}`),
  };
}

/** The current plan, with those changes already made that the baseline invites, and that so need no approval. */
function withFreeChanges(m: Mission, current: Plan, next: Plan): Plan {
  if (m.planning.file !== undefined) return current;
  // A slow check does test something, so only the person may give it up.
  const faults = new Map(
    m.baseline.faults.flatMap(({ command, kind }) => (kind === 'too-slow' ? [] : [[command, kind]])),
  );
  const hasNewCheck = next.checks.some((command) => !current.checks.includes(command));
  const planned = new Map(next.features.map((spec) => [spec.id, spec]));
  const mended = (spec: FeatureSpec): FeatureSpec => {
    const { check = spec.check, loop = spec.loop } = planned.get(spec.id) ?? {};
    return {
      ...spec,
      ...(faults.has(spec.check ?? '') && { check }),
      ...(faults.has(spec.loop?.until ?? '') && { loop }),
    };
  };
  return {
    ...current,
    checks: current.checks.filter(
      (command) => !(hasNewCheck ? faults.has(command) : faults.get(command) === 'no-command'),
    ),
    knownFailures: hasBegun(m) ? current.knownFailures : next.knownFailures,
    features: current.features.map(mended),
  };
}
