import { join } from 'node:path';
import type { Roster } from '../engine/mission/caller.ts';
import { VERSION } from '../engine/version.ts';
import { readScratch, stampOf } from '../io/scratch-file.ts';
import { journalPath, type Site } from '../io/site.ts';
import { offPath } from '../io/switch.ts';

/** All that the guard of a tool call reads. Each commit writes it; it is trusted only while its stamp holds. */
export type Watch = Roster & {
  stamp: string;
  damage?: string;
  resumedAt: number;
  testGlobs: string[];
  allowedPaths: string[];
  preTool: boolean;
  /** The model that the orchestrator should be. */
  model?: string;
  next: string;
};

export const watchPath = (site: Site): string => join(site.store, 'watch.json');

export function watchStamp(site: Site, journalStamp = stampOf(journalPath(site.dir))): string {
  return [
    VERSION,
    journalStamp,
    stampOf(offPath(site)),
    stampOf(join(site.home, '.mission', 'config.json')),
    site.env.MISSION_RUN,
  ].join(' ');
}

export async function watchOf(site: Site): Promise<Watch> {
  const watch = readScratch<Watch>(watchPath(site));
  if (watch?.stamp === watchStamp(site)) return watch;
  const { refreshWatch } = await import('./publish.ts');
  return refreshWatch(site);
}
