import { needsWork, standingChecks } from '../../engine/checks/results.ts';
import { decideStop, type Proof } from '../../engine/gate/stop.ts';
import { nextStep } from '../../engine/mission/schedule/next-step.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { lines } from '../../engine/wording.ts';
import type { Project } from '../../io/project.ts';
import { inspecting, observe, prove, reopenBroken, treesAt } from '../checks/run-checks.ts';
import { consultAtGate, jevNotice } from '../jev/consult.ts';
import { advance } from '../mission/advance.ts';
import { transact } from '../mission/transact.ts';
import { readMission } from '../store/open.ts';
import { followBranch, isOffBranch } from '../workspace/branch.ts';
import type { LastMessage } from './handoff.ts';

export type Closing = { m: Mission; refusal?: string; notice?: string };

/** Completes the mission if the evidence allows. `beforeDeciding` runs after the checks, which may have taken minutes. */
export async function closeGate(
  project: Project,
  owner: string,
  ending: LastMessage,
  beforeDeciding?: () => Promise<unknown>,
): Promise<Closing> {
  const current = await followBranch(project, await readMission(project));
  if (isOffBranch(current)) return { m: current };
  await advance(project, current);
  const { m: before, proof } = await inspecting(project, () => gather(project));
  if (!before.active || before.questions.length) return { m: before };
  const consultation = await consultAtGate(project, before, {
    ...ending,
    features: [],
    results: proof?.results ?? [],
    changes: [],
  });
  await beforeDeciding?.();
  // The files may have changed while Jev thought.
  if (proof && consultation.digest)
    await observe(project, await readMission(project), await treesAt(project).snapshot());
  const { m, result: refusal } = await transact(project, (now, record, at) => {
    const decision = now.active && now.owner === owner ? decideStop(now, proof, consultation, at) : undefined;
    record(decision?.events ?? []);
    return decision?.refusal;
  });
  return {
    m,
    refusal,
    notice: lines(jevNotice(m, consultation), m.completedAt && (await reportTrouble(project))) || undefined,
  };
}

/** Accounts for the tree and, once every feature is settled, runs the checks: afresh if this stop could complete the mission. */
async function gather(project: Project): Promise<{ m: Mission; proof?: Proof }> {
  const tree = await treesAt(project).snapshot();
  const m = await observe(project, await readMission(project), tree);
  if (!m.active || !m.plan || m.leases.length || m.features.some(needsWork)) return { m };
  const proof = await prove(
    project,
    m,
    tree,
    standingChecks(m),
    nextStep(m, Date.now()).kind === 'finish' ? 'none' : 'passes',
  );
  return { m: await reopenBroken(project, proof), proof };
}

async function reportTrouble(project: Project): Promise<string | undefined> {
  try {
    await (await import('../commands/report.ts')).writeReport(project);
    return undefined;
  } catch (error) {
    return `[MISSION] report.html could not be written: ${(error as Error).message}`;
  }
}
