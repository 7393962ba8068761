import { isLockFile } from '../ecosystems/lock-files.ts';
import type { Grant } from '../journal/events.ts';
import { workersOf } from '../proof/change/steps.ts';
import { union } from '../union.ts';
import { JOBS } from './jobs.ts';
import type { Run } from './state/agents.ts';
import { type Feature, featuresOf, idsOf } from './state/feature.ts';
import type { Mission } from './state/mission.ts';

const DEPENDENCIES_SHOWN = 5;

/** A diff for a brief: these paths, from the tree `from` to the present one. */
export type WorkToShow = {
  kind: 'feature' | 'fix' | 'dependency' | 'since-pass';
  features: string[];
  from: string;
  paths: string[];
};

export const builtOn = (m: Mission, { spec }: Feature): Feature[] =>
  featuresOf(m, spec.dependencies)
    .filter(({ handoffs }) => handoffs.length)
    .slice(-DEPENDENCIES_SHOWN);

function shown(m: Mission, kind: WorkToShow['kind'], feature: Feature, runs: Run[]): WorkToShow[] {
  // What a killed worker wrote is in no run's work.
  const halfDone = kind !== 'dependency' && runs.some(({ unaudited }) => unaudited) ? m.workspace.unseen : [];
  const paths = union(halfDone, ...runs.map(({ work }) => work?.paths ?? [])).filter((path) => !isLockFile(path));
  return runs[0] && paths.length ? [{ kind, features: [feature.spec.id], from: runs[0].tree, paths }] : [];
}

function toJudge(m: Mission, feature: Feature): WorkToShow[] {
  const { runs } = m.agents;
  const judged = runs.findLastIndex(
    ({ features, outcome }) => features.includes(feature.spec.id) && ['pass', 'fail'].includes(outcome?.kind ?? ''),
  );
  const workers = workersOf(m, feature);
  const fixes = judged < 0 ? [] : workers.filter((run) => runs.lastIndexOf(run) > judged);
  return fixes.length ? shown(m, 'fix', feature, fixes) : shown(m, 'feature', feature, workers);
}

/** A worker sees what its dependencies built. Anyone else sees what there is to judge. */
export function workToShow(
  m: Mission,
  { role, job, features: ids }: Pick<Grant, 'role' | 'job' | 'features'>,
): WorkToShow[] {
  const features = featuresOf(m, ids);
  if (role === 'worker')
    return features
      .flatMap((feature) => builtOn(m, feature))
      .flatMap((each) => shown(m, 'dependency', each, workersOf(m, each)));
  const { passTree: from, unseen: paths } = m.workspace;
  if (JOBS[job].completes === 'files' && from && paths.length)
    return [{ kind: 'since-pass', features: idsOf(features), from, paths }];
  return features.flatMap((feature) => toJudge(m, feature));
}
