import { decideStop, type Proof } from '../engine/gate/stop.ts';
import { needsWork, standingChecks } from '../engine/mission/checks.ts';
import type { Mission } from '../engine/mission/mission.ts';
import { nextStep } from '../engine/mission/next-step.ts';
import { lines } from '../engine/wording.ts';
import type { Site } from '../io/site.ts';
import { advance } from './advance.ts';
import { followBranch, isOffBranch } from './branch.ts';
import { consultAtGate, jevNotice } from './consult.ts';
import type { Ending } from './handoff-gate.ts';
import { inspecting, observe, prove, reopenBroken, treesAt } from './inspect.ts';
import { readMission } from './open.ts';
import { transact } from './transact.ts';

export type Closing = { m: Mission; refusal?: string; notice?: string };

/** Completes the mission if the evidence allows. `beforeDeciding` runs after the checks, which may have taken minutes. */
export async function closeGate(
  site: Site,
  owner: string,
  ending: Ending,
  beforeDeciding?: () => Promise<unknown>,
): Promise<Closing> {
  const current = await followBranch(site, await readMission(site));
  if (isOffBranch(current)) return { m: current };
  await advance(site, current);
  const { m: before, proof } = await inspecting(site, () => gather(site));
  if (!before.active || before.questions.length) return { m: before };
  const counsel = await consultAtGate(site, before, {
    ...ending,
    features: [],
    results: proof?.results ?? [],
    changes: [],
  });
  await beforeDeciding?.();
  // The files may have changed while Jev thought.
  if (proof && counsel.digest) await observe(site, await readMission(site), await treesAt(site).snapshot());
  const { m, result: refusal } = await transact(site, (now, record, at) => {
    const decision = now.active && now.owner === owner ? decideStop(now, proof, counsel, at) : undefined;
    record(decision?.events ?? []);
    return decision?.refusal;
  });
  return {
    m,
    refusal,
    notice: lines(jevNotice(m, counsel), m.completedAt && (await reportTrouble(site))) || undefined,
  };
}

/** Accounts for the tree and, once every feature is settled, runs the checks: afresh if this stop could complete the mission. */
async function gather(site: Site): Promise<{ m: Mission; proof?: Proof }> {
  const tree = await treesAt(site).snapshot();
  const m = await observe(site, await readMission(site), tree);
  if (!m.active || !m.plan || m.leases.length || m.features.some(needsWork)) return { m };
  const proof = await prove(
    site,
    m,
    tree,
    standingChecks(m),
    nextStep(m, Date.now()).kind === 'finish' ? 'none' : 'passes',
  );
  return { m: await reopenBroken(site, proof), proof };
}

async function reportTrouble(site: Site): Promise<string | undefined> {
  try {
    await (await import('./report.ts')).writeReport(site);
    return undefined;
  } catch (error) {
    return `[MISSION] report.html could not be written: ${(error as Error).message}`;
  }
}
