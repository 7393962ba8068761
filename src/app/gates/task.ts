import { ownChecks } from '../../engine/checks/results.ts';
import { decideTask, featuresIn, type Task } from '../../engine/gate/task.ts';
import { union } from '../../engine/mission/state/mission.ts';
import type { Project } from '../../io/project.ts';
import { inspecting, prove, treesAt } from '../checks/run-checks.ts';
import { guardText, type Reply } from '../hooks/reply.ts';
import { consultAtGate, jevNotice } from '../jev/consult.ts';
import { transact } from '../mission/transact.ts';
import { readMission } from '../store/open.ts';

export async function judgeTask(project: Project, task: Task, transcript: string | undefined): Promise<Reply> {
  const { m: before, results } = await inspecting(project, async () => {
    const m = await readMission(project);
    const commands = union(featuresIn(m, task).flatMap(ownChecks));
    return commands.length
      ? prove(project, m, await treesAt(project).snapshot(), commands, 'passes')
      : { m, results: [] };
  });
  const seen = { features: featuresIn(before, task), task: task.text, results, changes: [], message: '', transcript };
  const consultation = await consultAtGate(project, before, seen);
  const { m, result: refusal } = await transact(project, (now, record) => {
    const decision = now.active ? decideTask(now, task, results, consultation) : undefined;
    record(decision?.events ?? []);
    return decision?.refusal;
  });
  return { block: refusal && guardText('task', refusal), banner: jevNotice(m, consultation) };
}
