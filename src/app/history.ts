import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { suggestion } from '../engine/document/nearest.ts';
import { quoted } from '../engine/document/parsed.ts';
import type { Entry } from '../engine/mission/events.ts';
import type { Mission } from '../engine/mission/mission.ts';
import { listed } from '../engine/wording.ts';
import { journalPath, type Site } from '../io/site.ts';
import { replay } from '../io/store.ts';
import { missionIn, peek } from './open.ts';

/** The folders of this project's missions that have a journal, by id, oldest first. */
export async function missionFolders(site: Site): Promise<Map<string, string>> {
  const archive = join(site.dir, 'archive');
  const ids = existsSync(archive) ? readdirSync(archive).sort() : [];
  const folders = new Map(
    ids.map((id) => [id, join(archive, id)] as const).filter(([, folder]) => existsSync(journalPath(folder))),
  );
  const { mission } = await peek(site);
  return mission ? folders.set(mission.id, site.dir) : folders;
}

/** The folder of the mission with this id, or of the present one. */
export async function folderOf(site: Site, id: string | undefined): Promise<string> {
  // This also brings back records that were cleaned away.
  await peek(site);
  if (id === undefined) return site.dir;
  const folders = await missionFolders(site);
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
