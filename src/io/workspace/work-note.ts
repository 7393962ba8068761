import { join } from 'node:path';
import type { Disk, EarlierWork } from '../../engine/guard/context.ts';
import { pathOf } from '../../engine/guard/repositories.ts';
import type { WorkNote } from '../../engine/workspace/lost-work.ts';
import { readScratch, writeScratch } from '../files/scratch-file.ts';
import type { Project } from '../project.ts';

const notePath = (project: Project): string => join(project.store, 'uncommitted.json');

export const readWorkNote = (project: Project): WorkNote | undefined => readScratch<WorkNote>(notePath(project));

export function writeWorkNote(project: Project, note: WorkNote): void {
  writeScratch(notePath(project), note);
}

/** With no note of the lease, nothing shows that any uncommitted work is the agent's own. */
export function earlierWorkOf(project: Project, disk: Disk, lease?: string): EarlierWork {
  const note = readWorkNote(project);
  const noted = note?.leases.find(({ id }) => id === lease);
  if (note && noted) return { anyones: noted.uncommitted, persons: note.persons.map(({ path }) => path) };
  const paths = disk.uncommitted().map(pathOf);
  return { anyones: paths, persons: paths };
}
