import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { readScratch, writeScratch } from './scratch-file.ts';
import type { Site } from './site.ts';

/** The off switch, outside the project. Throwing it is a rename, which works on a full disk and needs no journal. */
export type Switch = { id: string; owner: string };

const onPath = (site: Site): string => join(site.store, 'live');
export const offPath = (site: Site): string => join(site.store, 'exited');

export const switchedOff = (site: Site): Switch | undefined => readScratch(offPath(site));
export const switchedOn = (site: Site): Switch | undefined =>
  existsSync(offPath(site)) ? undefined : readScratch(onPath(site));

function moved(from: string, to: string): boolean {
  try {
    renameSync(from, to);
    return true;
  } catch {
    return false;
  }
}

export function switchOn(site: Site, { id, owner }: Switch): void {
  moved(offPath(site), onPath(site));
  writeScratch(onPath(site), { id, owner });
}

/** Says whether it was on and is now off. Where `~/.mission` cannot be written, only the journal can end a mission. */
export const switchOff = (site: Site): boolean => moved(onPath(site), offPath(site));

/** For a mission whose switch was deleted or spoilt. Says whether it is off. */
export const switchOffAnew = (site: Site, { id, owner }: Switch): boolean =>
  switchedOff(site)?.id === id || writeScratch(offPath(site), { id, owner });
