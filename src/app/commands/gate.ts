import { isSettled } from '../../engine/mission/state/feature.ts';
import { isComplete } from '../../engine/mission/state/lifecycle.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { hasPlan } from '../../engine/mission/state/mission.ts';
import type { Project } from '../../io/project.ts';
import { portsOf } from '../real-ports.ts';
import { folderOf, history } from '../store/history.ts';
import { readMission } from '../store/open.ts';
import { differOnlyInOutput } from '../workspace/changes.ts';

/** A mission, and its files as they are now when only that can tell whether its last PASS stands. Records nothing. */
export async function outlookOf(
  project: Project,
  id: string | undefined,
): Promise<{ m: Mission; tree: string; archived: boolean }> {
  const folder = await folderOf(project, id);
  const archived = folder !== project.dir;
  const m = archived ? history(folder) : await readMission(project);
  const awaitsFinish = !archived && !isComplete(m) && hasPlan(m) && m.features.every(isSettled);
  if (!awaitsFinish) return { m, archived, tree: m.workspace.tree };
  const ports = portsOf(project);
  const { passTree } = m.workspace;
  const now = await ports.workspace.snapshot();
  return { m, archived, tree: passTree && (await differOnlyInOutput(ports, m, passTree, now)) ? passTree : now };
}
