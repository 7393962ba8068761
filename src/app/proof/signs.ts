import { outputsOf } from '../../engine/checks/output-files.ts';
import { featuresToCome } from '../../engine/contract/postponed.ts';
import { JOBS } from '../../engine/mission/jobs.ts';
import { featuresOf } from '../../engine/mission/state/feature.ts';
import type { Examination } from '../../engine/proof/examination.ts';
import { unexplainedIdleness, withdrawnFailures } from '../../engine/proof/signs/conduct.ts';
import { union } from '../../engine/union.ts';
import type { Ports } from '../ports.ts';
import { type Edit, editsAtGate, editsOf } from './agents-work.ts';
import type { AtGate, Examiner, Work } from './examiner.ts';
import { mockedAway } from './mocked-away.ts';
import { signsLeft } from './signs-left.ts';
import { unusedModules } from './unused-modules.ts';
import { withdrawnTests } from './withdrawn-tests.ts';

const UNUSED = 'unused-modules';
const MOCKED = 'mocked-away';
const WIRE_IT = {
  worker:
    'Make the product load it where the task needs it, so that a user can reach it. Remove it if nothing needs it.',
  validator:
    'Try it through the product’s own entry point. If a user cannot reach it, report FAIL and say where it must be wired in.',
};

/** A formatter's work and a lock file are nobody's own, but they are a change. */
async function changedNothing({ workspace }: Ports, { m, lease, own, tree }: AtGate): Promise<boolean> {
  if (own.length) return false;
  if (lease.beside.length || lease.tree === tree) return true;
  const changes = await workspace.changes(lease.tree, tree);
  return !!changes && changes.every(outputsOf(m));
}

async function examineConduct(ports: Ports, at: AtGate): Promise<Examination[]> {
  const { m, lease, reply, tree } = at;
  const { features } = lease;
  if ('verdict' in reply) {
    const gaps = [...withdrawnFailures(m, lease, tree), ...(await withdrawnTests(ports, at))];
    // A PASS that only vouches for other changes does not answer an earlier failure.
    return gaps.length || JOBS[lease.job].completes === 'features' ? [{ topic: 'withdrawn', features, gaps }] : [];
  }
  const idle = (await changedNothing(ports, at)) ? featuresOf(m, features) : [];
  return [{ topic: 'no-change', features, gaps: idle.flatMap((feature) => unexplainedIdleness(m, feature, reply)) }];
}

/** Waits until no other feature is still to be built, since that one could wire a module in. */
async function examineModules(ports: Ports, { m, lease, tree }: AtGate, edits: Edit[]): Promise<Examination[]> {
  if (featuresToCome(m, lease).length) return [];
  const remedy = lease.role === 'worker' ? WIRE_IT.worker : WIRE_IT.validator;
  const isKnown = (text: string): boolean => m.gaps.some((gap) => gap.text === text);
  const gaps = await unusedModules(ports, m, edits, tree);
  return [{ topic: UNUSED, gaps: gaps.map((gap) => (isKnown(gap.text) ? gap : { ...gap, remedy })) }];
}

/** An agent answers for what its role has written for its features, since it can mend that and nothing else. */
export const examineSigns: Examiner<AtGate> = async (ports, at) => {
  const { m, lease, tree } = at;
  const { role, features } = lease;
  const edits = editsAtGate(at);
  const answered = edits.filter(
    (edit) => edit.role === role && (edit === edits.at(-1) || features.includes(edit.features[0] ?? '')),
  );
  const gaps = await signsLeft(ports, m, answered, answered[0]?.from ?? lease.tree, tree);
  return [
    ...(await examineConduct(ports, at)),
    { topic: `signs-of-${role}`, features, gaps },
    ...(await examineModules(ports, at, edits)),
    ...(JOBS[lease.job].completes === 'features'
      ? [{ topic: MOCKED, features, gaps: await mockedAway(ports, m, edits, features, tree) }]
      : []),
  ];
};

/** Replaces all that the gates recorded about the files, so that the record is true of them as they are now. */
export const examineFinalSigns: Examiner<Work> = async (ports, { m, tree }) => {
  const edits = editsOf(m);
  const mocked = m.gaps.flatMap(({ topic, feature }) => (topic === MOCKED && feature) || []);
  return [
    { topic: 'signs-of-validator', gaps: [] },
    { topic: 'signs-of-worker', gaps: [] },
    { topic: 'signs', gaps: await signsLeft(ports, m, edits, m.workspace.start, tree) },
    { topic: UNUSED, gaps: await unusedModules(ports, m, edits, tree) },
    { topic: MOCKED, gaps: await mockedAway(ports, m, edits, union(mocked), tree) },
  ];
};
