import { type Sample, samplesIn } from '../../engine/jev/calibration.ts';
import type { Decision } from '../../engine/jev/replay.ts';
import type { Event } from '../../engine/journal/events.ts';
import type { Project } from '../../io/project.ts';
import { folderOf, history, missionFolders } from '../store/history.ts';
import { NO_MISSION } from '../store/open.ts';

export async function decisionsOf(project: Project, id: string | undefined): Promise<Decision[]> {
  const decisions: Decision[] = [];
  history(await folderOf(project, id), ({ at, events }) => {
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
export async function samplesOf(project: Project, id: string | undefined): Promise<Sampled> {
  if (id !== undefined) return { missions: [samplesAt(await folderOf(project, id))], problems: [] };
  const folders = await missionFolders(project);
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
