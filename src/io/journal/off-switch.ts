import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { readScratch, writeScratch } from '../files/scratch-file.ts';
import type { Project } from '../project.ts';

/** The off switch, outside the project. Throwing it is a rename, which works on a full disk and needs no journal. */
export type Switch = { id: string; owner: string };

const onPath = (project: Project): string => join(project.store, 'live');
export const offPath = (project: Project): string => join(project.store, 'exited');

export const switchedOff = (project: Project): Switch | undefined => readScratch(offPath(project));
export const switchedOn = (project: Project): Switch | undefined =>
  existsSync(offPath(project)) ? undefined : readScratch(onPath(project));

function moved(from: string, to: string): boolean {
  try {
    renameSync(from, to);
    return true;
  } catch {
    return false;
  }
}

export function switchOn(project: Project, { id, owner }: Switch): void {
  moved(offPath(project), onPath(project));
  writeScratch(onPath(project), { id, owner });
}

/** Says whether it was on and is now off. Where `~/.mission` cannot be written, only the journal can end a mission. */
export const switchOff = (project: Project): boolean => moved(onPath(project), offPath(project));

/** For a mission whose switch was deleted or spoilt. Says whether it is off. */
export const switchOffAnew = (project: Project, { id, owner }: Switch): boolean =>
  switchedOff(project)?.id === id || writeScratch(offPath(project), { id, owner });
