import { decideTask, featuresIn, type Task } from '../engine/gate/task.ts';
import { ownChecks } from '../engine/mission/checks.ts';
import { union } from '../engine/mission/mission.ts';
import type { Site } from '../io/site.ts';
import { consultAtGate, jevNotice } from './consult.ts';
import { inspecting, prove, treesAt } from './inspect.ts';
import { readMission } from './open.ts';
import { guardText, type Reply } from './reply.ts';
import { transact } from './transact.ts';

export async function judgeTask(site: Site, task: Task, transcript: string | undefined): Promise<Reply> {
  const { m: before, results } = await inspecting(site, async () => {
    const m = await readMission(site);
    const commands = union(featuresIn(m, task).flatMap(ownChecks));
    return commands.length ? prove(site, m, await treesAt(site).snapshot(), commands, 'passes') : { m, results: [] };
  });
  const seen = { features: featuresIn(before, task), task: task.text, results, changes: [], message: '', transcript };
  const counsel = await consultAtGate(site, before, seen);
  const { m, result: refusal } = await transact(site, (now, record) => {
    const decision = now.active ? decideTask(now, task, results, counsel) : undefined;
    record(decision?.events ?? []);
    return decision?.refusal;
  });
  return { block: refusal && guardText('task', refusal), banner: jevNotice(m, counsel) };
}
