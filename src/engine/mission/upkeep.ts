import type { Event } from './events.ts';
import { blockersOf, openChildren } from './graph.ts';
import type { Mission } from './mission.ts';
import { nextStep } from './next-step.ts';

/** Events that follow from the state alone. Apply them and ask again, until there are none. */
export function upkeep(m: Mission, now: number): Event[] {
  if (!m.active) return [];
  const children = openChildren(m);
  const groups = m.features.flatMap((group): Event[] => {
    const { id: feature, kind } = group.spec;
    if (kind !== 'group') return [];
    if (group.status === 'completed') return children.has(feature) ? [{ type: 'requeued', feature }] : [];
    return group.status === 'pending' && !blockersOf(m, group, children).length ? [{ type: 'completed', feature }] : [];
  });
  if (groups.length || m.questions.length) return groups;
  const step = nextStep(m, now);
  return step.kind === 'ask' ? [{ type: 'asked', question: step.question }] : [];
}
