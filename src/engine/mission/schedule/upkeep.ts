import type { Event, Question } from '../../journal/events.ts';
import { validateAgain } from '../../proof/undone-work.ts';
import { hasQuestion } from '../state/conversation.ts';
import { featureOf, isCompleted, statusOf } from '../state/feature.ts';
import { blockersOf, openChildren } from '../state/graph.ts';
import { isActive } from '../state/lifecycle.ts';
import type { Mission } from '../state/mission.ts';
import { nextStep } from './next-step.ts';

/** Events that follow from the state alone. Apply them and ask again, until there are none. */
export function upkeep(m: Mission, now: number): Event[] {
  if (!isActive(m)) return [];
  const again = validateAgain(m);
  if (again.length) return again;
  const children = openChildren(m);
  const groups = m.features.flatMap((group): Event[] => {
    const { id: feature, kind } = group.spec;
    if (kind !== 'group') return [];
    if (isCompleted(group)) return children.has(feature) ? [{ type: 'requeued', feature }] : [];
    return statusOf(group) === 'pending' && !blockersOf(m, group, children).length
      ? [{ type: 'completed', feature }]
      : [];
  });
  if (groups.length) return groups;
  if (hasQuestion(m)) return m.conversation.questions.flatMap((question) => ifOvertaken(m, question));
  const step = nextStep(m, now);
  return step.kind === 'ask' ? [{ type: 'asked', question: step.question }] : [];
}

/** A replan can give a checkpoint new work to wait for. It is asked again once that is done. It can also mend a check. */
function ifOvertaken(m: Mission, { kind, feature: id }: Question): Event[] {
  if (kind === 'unusable-check' && !m.baseline.faults.length) return [{ type: 'withdrawn', kind }];
  // A "done" would leave a feature that is no longer work waiting for a validator, which it can never get.
  if (kind === 'side-effect' && featureOf(m, id)?.spec.kind !== 'work')
    return [{ type: 'withdrawn', kind, feature: id }];
  const feature = kind === 'checkpoint' || kind === 'decision' ? featureOf(m, id) : undefined;
  return feature && (feature.spec.kind !== kind || blockersOf(m, feature).length)
    ? [{ type: 'withdrawn', kind, feature: id }]
    : [];
}
