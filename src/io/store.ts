import { join } from 'node:path';
import type { Entry } from '../engine/mission/events.ts';
import { begin, evolve } from '../engine/mission/evolve.ts';
import type { Mission } from '../engine/mission/mission.ts';
import { VERSION } from '../engine/version.ts';
import { restoreRecords } from './backup.ts';
import { type Damage, type JournalEnd, readJournal } from './journal.ts';
import { readScratch, stampOf, writeScratch } from './scratch-file.ts';
import { journalPath, type Site } from './site.ts';
import { forgetViews } from './view-files.ts';

/** With damage, `mission` is what the journal held before it. */
export type Stored = { mission?: Mission; end: JournalEnd; damage?: Damage };

const cachePath = (site: Site): string => join(site.store, 'mission.json');

/** Folds the journal in `dir`, which may be an archived one. `visit` sees each entry after it is applied. */
export function replay(dir: string, visit?: (entry: Entry, m: Mission) => void): Stored {
  let mission: Mission | undefined;
  let headless = false;
  const { damage, ...end } = readJournal(dir, (entry) => {
    for (const event of entry.events) {
      if (mission) evolve(mission, event, entry.at);
      else if (event.type === 'started') mission = begin(event, entry.at);
      else headless = true;
    }
    if (mission) visit?.(entry, mission);
  });
  return {
    mission,
    end,
    damage: damage ?? (headless ? { problem: `${journalPath(dir)} has lost its first line.` } : undefined),
  };
}

/** The last fold, if the journal has not changed since. It makes a hook's cost independent of the journal's length. */
export function cached(site: Site): Stored | undefined {
  const cache = readScratch<{ version: string; stored: Stored }>(cachePath(site));
  return cache?.version === VERSION && cache.stored?.end?.stamp === stampOf(journalPath(site.dir))
    ? cache.stored
    : undefined;
}

export function cache(site: Site, stored: Stored): void {
  if (stored.mission) writeScratch(cachePath(site), { version: VERSION, stored });
}

export function load(site: Site): Stored {
  const known = cached(site);
  if (known) return known;
  if (restoreRecords(site)) forgetViews(site);
  const stored = replay(site.dir);
  cache(site, stored);
  return stored;
}
