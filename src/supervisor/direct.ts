import { randomUUID } from 'node:crypto';
import { tryToComplete } from '../app/gates/completion.ts';
import { dispatch } from '../app/mission/dispatch.ts';
import { drive, type Starter } from '../app/mission/drive.ts';
import { update } from '../app/mission/transact.ts';
import { portsOf } from '../app/real-ports.ts';
import { readMission } from '../app/store/open.ts';
import type { DispatchRequest } from '../engine/mission/schedule/admit.ts';
import { completedWork, MAX_FEATURES_PER_VALIDATOR, nextStep } from '../engine/mission/schedule/next-step.ts';
import { leaseOf, runOf } from '../engine/mission/state/agents.ts';
import { idsOf } from '../engine/mission/state/feature.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import { doubtedAtCompletion, recorded } from '../engine/proof/examination.ts';
import { moneyLeft } from '../engine/run/halt.ts';
import { refusalOf } from '../views/obstacles.ts';
import { type Assignment, runAgent } from './direct-agent.ts';
import { ongoing, type Runner } from './runner.ts';
import { waitOut } from './waits.ts';

/** The running agents, by lease, each with the money that is set aside for it. */
type RunningAgents = Map<string, { done: Promise<void>; budgetUsd?: number }>;

/** Does what `nextStep` says, with no orchestrator, until the run halts. */
export async function direct(runner: Runner): Promise<void> {
  const { project } = runner;
  const running: RunningAgents = new Map();
  let [doubtHeard, launched] = [false, 0];
  const starter: Starter = {
    mayStart: (m) => !runner.signal.aborted && hasMoneyFree(m, running),
    async start(offers) {
      const refusals = await startAgents(runner, running, offers);
      launched += offers.length - refusals.length;
      return refusals;
    },
  };
  try {
    while (!runner.signal.aborted) {
      // Made before the mission is read, so that an agent which ends meanwhile is not missed.
      const anyAgent = running.size ? Promise.race([...running.values()].map(({ done }) => done)) : undefined;
      // Agents at work may finish before a question is put.
      if (!anyAgent && !(await ongoing(runner))) return;
      const before = launched;
      const { step, refusal } = await drive(portsOf(project), starter);
      if (launched > before) continue;
      if (anyAgent) await anyAgent;
      else if (refusal !== undefined) throw new Error(`The mission asks for an agent and then refuses it: ${refusal}`);
      else if (step.kind === 'wait' && step.limit) await waitOut(runner, step.limit);
      else if (step.kind === 'finish') doubtHeard = (await finish(runner, running, doubtHeard)) || doubtHeard;
      else if (step.kind === 'ask' || step.kind === 'ended') await update(portsOf(project), () => []);
      else throw new Error(`The mission’s next step is "${step.kind}", and no agent of this run can take it.`);
    }
  } catch (error) {
    runner.halt({ why: 'error', error });
  } finally {
    await Promise.allSettled([...running.values()].map(({ done }) => done));
  }
}

/** What each of `agents` more may spend, so that together they cannot pass maxCostUsd. */
function shareOf(m: Mission, running: RunningAgents, agents: number): number | undefined {
  const left = moneyLeft(m);
  if (left === undefined) return undefined;
  const spentBy = (lease: string): number => runOf(m, lease)?.costUsd ?? 0;
  const unspent = [...running].map(([lease, { budgetUsd = 0 }]) => Math.max(0, budgetUsd - spentBy(lease)));
  return unspent.reduce((rest, each) => rest - each, left) / agents;
}

/** An agent that is past its gate has yet to report its cost. Rounding can leave a speck when all the money is set aside. */
const hasMoneyFree = (m: Mission, running: RunningAgents): boolean =>
  !running.size || ([...running.keys()].every((lease) => leaseOf(m, lease)) && (shareOf(m, running, 1) ?? 1) >= 1e-9);

/** Gives the reason for each that was refused. All leases come first, so that each one's checks see a tree at rest. */
async function startAgents(runner: Runner, running: RunningAgents, requests: DispatchRequest[]): Promise<string[]> {
  const budgetUsd = shareOf(await readMission(runner.project), running, requests.length);
  const assignments: Assignment[] = [];
  const refusals: string[] = [];
  for (const { role, features } of requests) {
    const dispatched = await dispatch(portsOf(runner.project), randomUUID(), { role, features });
    if (dispatched.ok) assignments.push({ ...dispatched, budgetUsd });
    else refusals.push(refusalOf(dispatched.refusal)[1]);
  }
  for (const assignment of assignments) {
    const done = runAgent(runner, assignment)
      .catch((error: unknown) => runner.halt({ why: 'error', error }))
      .finally(() => running.delete(assignment.grant.id));
    running.set(assignment.grant.id, { done, budgetUsd });
  }
  return refusals;
}

/**
 * The mission gate. An objection of Jev's is recorded, which puts it in the brief of one more
 * validator; the gate does not refuse the same tree twice. Says whether there was one.
 */
async function finish(runner: Runner, running: RunningAgents, doubtHeard: boolean): Promise<boolean> {
  const { project, claim } = runner;
  const message = (await readMission(project)).findings.reports.at(-1)?.summary ?? '';
  const { m, refusal, notice } = await tryToComplete(portsOf(project), claim.owner, { message });
  if (notice) runner.tell({ event: 'note', text: notice });
  if (!refusal || nextStep(m, Date.now()).kind !== 'finish' || m.gates.doubtedTree !== m.workspace.tree) return false;
  await update(portsOf(project), () => recorded(m, [doubtedAtCompletion([`At the last gate: ${refusal}`])]));
  const features = idsOf(completedWork(m.features).slice(-MAX_FEATURES_PER_VALIDATOR));
  if (!doubtHeard) await startAgents(runner, running, [{ role: 'validator', features }]);
  return true;
}
