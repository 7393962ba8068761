import { type Sample, samplesIn } from '../engine/judgment/calibration.ts';
import type { Decision } from '../engine/judgment/replay.ts';
import type { Event } from '../engine/mission/events.ts';
import type { Site } from '../io/site.ts';
import { folderOf, history, missionFolders } from './history.ts';
import { NO_MISSION } from './open.ts';

export async function decisionsOf(site: Site, id: string | undefined): Promise<Decision[]> {
  const decisions: Decision[] = [];
  history(await folderOf(site, id), ({ at, events }) => {
    for (const event of events)
      if (event.type === 'judged') decisions.push({ number: decisions.length + 1, at, ...event.receipt });
  });
  return decisions;
}

function samplesAt(folder: string): Sample[] {
  const events: Event[] = [];
  history(folder, (entry) => events.push(...entry.events));
  return samplesIn(events);
}

export type Sampled = { missions: Sample[][]; problems: string[] };

/** The answers of one mission, or of all. One damaged journal among many is reported and left out. */
export async function samplesOf(site: Site, id: string | undefined): Promise<Sampled> {
  if (id !== undefined) return { missions: [samplesAt(await folderOf(site, id))], problems: [] };
  const folders = await missionFolders(site);
  if (!folders.size) throw new Error(NO_MISSION);
  const sampled: Sampled = { missions: [], problems: [] };
  for (const [mission, folder] of folders) {
    try {
      sampled.missions.push(samplesAt(folder));
    } catch (error) {
      sampled.problems.push(`Left out ${mission}: ${(error as Error).message}`);
    }
  }
  return sampled;
}
