import { isSettled, type Mission } from '../engine/mission/mission.ts';
import type { Site } from '../io/site.ts';
import { folderOf, history } from './history.ts';
import { treesAt } from './inspect.ts';
import { readMission } from './open.ts';

/** A mission, and its files as they are now when only that can tell whether its last PASS stands. Records nothing. */
export async function outlookOf(
  site: Site,
  id: string | undefined,
): Promise<{ m: Mission; tree: string; archived: boolean }> {
  const folder = await folderOf(site, id);
  const archived = folder !== site.dir;
  const m = archived ? history(folder) : await readMission(site);
  const awaitsFinish = !archived && !m.completedAt && m.plan && m.features.every(isSettled);
  return { m, archived, tree: awaitsFinish ? await treesAt(site).snapshot() : m.tree };
}
