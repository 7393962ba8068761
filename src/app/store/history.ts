import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { suggestion } from '../../engine/document/nearest.ts';
import { quoted } from '../../engine/document/parsed.ts';
import type { Entry } from '../../engine/journal/events.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { listed } from '../../engine/wording.ts';
import { replay } from '../../io/journal/replay.ts';
import { journalPath, type Project } from '../../io/project.ts';
import { missionIn, peek } from './open.ts';

/** The folders of this project's missions that have a journal, by id, oldest first. */
export async function missionFolders(project: Project): Promise<Map<string, string>> {
  const archive = join(project.dir, 'archive');
  const ids = existsSync(archive) ? readdirSync(archive).sort() : [];
  const folders = new Map(
    ids.map((id) => [id, join(archive, id)] as const).filter(([, folder]) => existsSync(journalPath(folder))),
  );
  const { mission } = await peek(project);
  return mission ? folders.set(mission.id, project.dir) : folders;
}

/** The folder of the mission with this id, or of the present one. */
export async function folderOf(project: Project, id: string | undefined): Promise<string> {
  // This also brings back records that were cleaned away.
  await peek(project);
  if (id === undefined) return project.dir;
  const folders = await missionFolders(project);
  const folder = folders.get(id);
  const ids = [...folders.keys()];
  if (!folder)
    throw new Error(
      `There is no mission ${quoted(id)}. ${suggestion(id, ids, ids.length ? `There are: ${listed(ids)}.` : 'This project has none.')}`,
    );
  return folder;
}

/** Reads a whole journal. `visit` sees each entry after it is applied. */
export const history = (folder: string, visit?: (entry: Entry, m: Mission) => void): Mission =>
  missionIn(replay(folder, visit));
