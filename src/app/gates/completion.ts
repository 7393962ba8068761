import type { CheckResult } from '../../engine/checks/check-result.ts';
import { planChecks } from '../../engine/checks/plan.ts';
import { decideStop } from '../../engine/gate/stop.ts';
import { nextStep } from '../../engine/mission/schedule/next-step.ts';
import { hasQuestion } from '../../engine/mission/state/conversation.ts';
import { isActive, isComplete, ownerOf } from '../../engine/mission/state/lifecycle.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import type { FinalRun } from '../../engine/proof/completion.ts';
import { forThePerson, isProven } from '../../engine/proof/completion.ts';
import { recorded } from '../../engine/proof/examination.ts';
import { lines } from '../../engine/wording.ts';
import { projectNow, withCheckLock } from '../checks/run-checks.ts';
import { checkAndReopen } from '../checks/trace.ts';
import type { LastMessage } from '../jev/consult.ts';
import { consultAtGate, jevNotice } from '../jev/consult.ts';
import { advance } from '../mission/advance.ts';
import { transact, update } from '../mission/transact.ts';
import type { Ports } from '../ports.ts';
import { examineAtCompletion } from '../proof/examine.ts';
import { followBranch, isOffBranch } from '../workspace/branch.ts';
import { accountForChanges, differOnlyInOutput } from '../workspace/changes.ts';

/** Completes the mission if the evidence allows. `beforeDeciding` runs after the checks and Jev's answer. */
export async function tryToComplete(
  ports: Ports,
  owner: string,
  last: LastMessage,
  beforeDeciding?: () => Promise<unknown>,
): Promise<{ m: Mission; refusal?: string; notice?: string }> {
  const current = await followBranch(ports, await ports.journal.read());
  if (isOffBranch(current)) return { m: current };
  await advance(ports, current);
  const { m: before, results, finalRun } = await withCheckLock(ports, () => gather(ports));
  if (!isActive(before) || hasQuestion(before)) return { m: before };
  const consultation = await consultAtGate(ports, before, { ...last, features: [], results, changes: [] });
  await beforeDeciding?.();
  // The files may have changed while a copy was checked, or Jev thought.
  if (finalRun) {
    const tree = await ports.workspace.snapshot();
    if (!(await differOnlyInOutput(ports, before, finalRun.tree, tree)))
      await accountForChanges(ports, await ports.journal.read(), tree);
  }
  const { m, result: refusal } = await transact(ports, (now, record, at) => {
    const decision = isActive(now) && ownerOf(now) === owner ? decideStop(now, finalRun, consultation, at) : undefined;
    record(decision?.events ?? []);
    return decision?.refusal;
  });
  const notice = lines(jevNotice(m, consultation), isComplete(m) && (await writeReport(ports)));
  return { m, refusal, notice: notice || undefined };
}

/** Only checks that ran afresh, with nothing else left to do, can complete the mission. */
async function gather(ports: Ports): Promise<{ m: Mission; results: CheckResult[]; finalRun?: FinalRun }> {
  const checkout = await projectNow(ports);
  const m = await accountForChanges(ports, await ports.journal.read(), checkout.tree);
  if (!isActive(m)) return { m, results: [] };
  const kind = nextStep(m, ports.now()).kind === 'finish' ? 'completion' : 'stop';
  const checked = await checkAndReopen(ports, m, planChecks(m, { kind }), checkout);
  if (kind === 'stop') return checked;
  const events = forThePerson(checked.m, checked.results);
  if (events.length) return { ...checked, m: await update(ports, () => events) };
  const examinations = isProven(checked.m, checked, ports.now()) ? await examineAtCompletion(ports, checked) : [];
  return { ...checked, m: await update(ports, (now) => recorded(now, examinations)), finalRun: checked };
}

/** Gives what went wrong, if anything did. */
const writeReport = (ports: Ports): Promise<string | undefined> =>
  ports.writeReport().then(
    () => undefined,
    (error: Error) => `[MISSION] report.html could not be written: ${error.message}`,
  );
