import { inFiles } from '../../ecosystems/globs.ts';
import type { Run } from '../../mission/state/agents.ts';
import type { Feature } from '../../mission/state/feature.ts';
import type { Mission } from '../../mission/state/mission.ts';

/** Two trees, and which of the paths that differ between them are one worker's doing. */
export type Step = { from: string; to: string; isOwn(path: string): boolean };

export const workersOf = (m: Mission, { spec }: Feature): Run[] =>
  m.agents.runs.filter(({ role, features }) => role === 'worker' && features.includes(spec.id));

/** What a feature's workers did, in order. One that was cut short left its files for the next. */
export function stepsOf(m: Mission, feature: Feature): Step[] {
  const others = m.agents.runs.filter(({ role, features }) => role === 'worker' && !features.includes(feature.spec.id));
  return workersOf(m, feature).flatMap((run): Step[] => {
    const { work, unaudited, from, to = Infinity } = run;
    if (work) return [{ from: work.from, to: work.to, isOwn: (path) => work.paths.includes(path) }];
    const next = unaudited && m.agents.runs.find((later) => later.from >= to && later.role !== 'adviser');
    if (!next) return [];
    const wasAlone = !others.some((other) => other.from < next.from && (other.to ?? Infinity) > from);
    return [{ from: run.tree, to: next.tree, isOwn: (path) => wasAlone || inFiles(path, feature.spec.files ?? []) }];
  });
}
