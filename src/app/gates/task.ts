import { planChecks } from '../../engine/checks/plan.ts';
import type { Task } from '../../engine/gate/task.ts';
import { decideTask, featuresIn } from '../../engine/gate/task.ts';
import { idsOf } from '../../engine/mission/state/feature.ts';
import { isActive } from '../../engine/mission/state/lifecycle.ts';
import { projectNow, runChecks, withCheckLock } from '../checks/run-checks.ts';
import { consultAtGate, jevNotice } from '../jev/consult.ts';
import { transact } from '../mission/transact.ts';
import type { Ports } from '../ports.ts';
import type { Reply } from '../reply.ts';
import { guardText } from '../reply.ts';

export async function judgeTask(ports: Ports, task: Task, transcript: string | undefined): Promise<Reply> {
  const { m: before, results } = await withCheckLock(ports, async () => {
    const m = await ports.journal.read();
    const plan = planChecks(m, { kind: 'task', features: idsOf(featuresIn(m, task)) });
    return plan.commands.length ? runChecks(ports, m, plan, await projectNow(ports)) : { m, results: [] };
  });
  const seen = { features: featuresIn(before, task), task: task.text, results, changes: [], message: '', transcript };
  const consultation = await consultAtGate(ports, before, seen);
  const { m, result: refusal } = await transact(ports, (now, record) => {
    const decision = isActive(now) ? decideTask(now, task, results, consultation) : undefined;
    record(decision?.events ?? []);
    return decision?.refusal;
  });
  return { block: refusal && guardText('task', refusal), banner: jevNotice(m, consultation) };
}
