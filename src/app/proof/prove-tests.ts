import { JOBS } from '../../engine/mission/jobs.ts';
import { type Feature, featuresOf, isImplemented, ownChecks } from '../../engine/mission/state/feature.ts';
import { wideChecks } from '../../engine/mission/state/mission.ts';
import { natureOf } from '../../engine/proof/change/nature.ts';
import { workersOf } from '../../engine/proof/change/steps.ts';
import type { Examination } from '../../engine/proof/examination.ts';
import { mutantsOf } from '../../engine/proof/mutants/mutants.ts';
import { type Proved, VERDICTS, type Verdict } from '../../engine/proof/trial/verdicts.ts';
import { union } from '../../engine/union.ts';
import type { Ports } from '../ports.ts';
import type { AtGate, Examiner, Work } from './examiner.ts';
import { changeOf } from './feature-change.ts';
import { MUTANTS_MADE, proveChange } from './prove-change.ts';
import { proveRefactor } from './prove-refactor.ts';
import { type Trials, trialsIn } from './trials.ts';

type InCopy = (trials: Trials) => Promise<Verdict>;

/** Proves the tests of each feature that a validator's PASS would complete. */
export const proveTests: Examiner<AtGate> = async (ports, at) => {
  const { m, lease, tree } = at;
  if (JOBS[lease.job].completes !== 'features') return [];
  const features = featuresOf(m, lease.features).filter((each) => each.spec.kind === 'work' && isImplemented(each));
  const keyOf = ({ spec }: Feature): string => JSON.stringify([m.id, tree, spec]);
  const earlier = new Map(ports.notes.proofs.read());
  const proofs = new Map<Feature, Proved>();
  const inCopy = new Map<Feature, InCopy>();
  for (const feature of features) {
    const way = earlier.get(keyOf(feature)) ?? (await wayToProve(ports, at, feature));
    if (typeof way === 'function') inCopy.set(feature, way);
    else proofs.set(feature, { runs: 0, ...way });
  }
  if (inCopy.size) {
    for (const [feature, proved] of await proveInCopy(ports, at, inCopy)) proofs.set(feature, proved);
    ports.notes.proofs.write([...proofs].map(([feature, proved]) => [keyOf(feature), proved]));
  }
  return features.map((feature) => examinationOf(feature, proofs.get(feature) ?? { ...VERDICTS.noCopy, runs: 0 }));
};

function examinationOf({ spec: { id } }: Feature, { kind, remedy, ...proof }: Proved): Examination {
  return {
    topic: 'proof',
    features: [id],
    gaps: kind ? [{ kind, feature: id, text: proof.text, remedy }] : [],
    events: [{ type: 'proved', feature: id, proof }],
  };
}

async function proveInCopy(ports: Ports, work: Work, ways: Map<Feature, InCopy>): Promise<[Feature, Proved][]> {
  const proofs = await ports.workspace.inCopy(async (copy) => {
    const trials = trialsIn(ports, work, copy);
    const done: [Feature, Proved][] = [];
    for (const [feature, prove] of ways) {
      const before = trials.runs();
      done.push([feature, { ...(await prove(trials)), runs: trials.runs() - before }]);
    }
    return done;
  });
  return proofs ?? [];
}

/** The verdict, where it follows from what is known, or else the runs that give it. */
async function wayToProve(ports: Ports, work: Work, feature: Feature): Promise<Verdict | InCopy> {
  const { refactor, sideEffect } = feature.spec;
  const change = await changeOf(ports, work, feature);
  if (!change) return VERDICTS.unreadable;
  if (!change.files.length) return VERDICTS.noSource;
  const natures = change.files.map(natureOf);
  const written = change.files.filter((_, at) => natures[at] === 'code');
  const beganFailing = workersOf(work.m, feature)[0]?.beganFailing ?? false;
  const failedBefore = beganFailing && !change.tests.length && !refactor;
  const mutants = mutantsOf(written, MUTANTS_MADE);
  if (failedBefore && !mutants.length) return VERDICTS.failedBefore;
  if (natures.every((nature) => nature === 'remarks')) return VERDICTS.onlyRemarks;
  if (!written.length && !(refactor && change.tests.length)) return VERDICTS.onlyRemoves;
  const commands = union(ownChecks(feature), refactor ? wideChecks(work.m) : []);
  if (!commands.length) return VERDICTS.noCheck;
  if (sideEffect) return beganFailing ? VERDICTS.effectSeen : VERDICTS.effectUnseen;
  return (trials) => {
    const proving = { ...change, written, ports, work, commands, trials };
    return refactor ? proveRefactor(proving) : proveChange(proving, mutants, failedBefore);
  };
}
