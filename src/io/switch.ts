import { existsSync, renameSync, rmSync } from 'node:fs';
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

export function switchOn(site: Site, { id, owner }: Switch): void {
  writeScratch(onPath(site), { id, owner });
  rmSync(offPath(site), { force: true });
}

/** Says whether the switch was on. */
export function switchOff(site: Site): boolean {
  if (!existsSync(onPath(site))) return false;
  renameSync(onPath(site), offPath(site));
  return true;
}
