import { join } from 'node:path';
import type { Entry } from '../engine/mission/events.ts';
import { begin, evolve } from '../engine/mission/evolve.ts';
import type { Mission } from '../engine/mission/mission.ts';
import { VERSION } from '../engine/version.ts';
import { journalLoss, restoreRecords } from './backup.ts';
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

function lastFold(site: Site): Stored | undefined {
  const cache = readScratch<{ version: string; stored: Stored }>(cachePath(site));
  return cache?.version === VERSION ? cache.stored : undefined;
}

/** The last fold, if the journal has not changed since. It makes a hook's cost independent of the journal's length. */
export function cached(site: Site): Stored | undefined {
  const stored = lastFold(site);
  return stored?.end?.stamp === stampOf(journalPath(site.dir)) ? stored : undefined;
}

export function cache(site: Site, stored: Stored): void {
  if (stored.mission) writeScratch(cachePath(site), { version: VERSION, stored });
}

/**
 * The journal's fold, once any loss is made good. A journal that was altered and still reads well would be believed, so
 * it too is put back if agents were at work: a search and replace can reach it. Damage is left for the person to see.
 */
function foldRestored(site: Site): Stored {
  const found = replay(site.dir);
  const loss = found.damage ? undefined : journalLoss(site);
  if (!loss || (loss === 'altered' && !lastFold(site)?.mission?.leases.length)) return found;
  restoreRecords(site, loss);
  forgetViews(site);
  return replay(site.dir);
}

export function load(site: Site): Stored {
  const known = cached(site);
  if (known) return known;
  const stored = foldRestored(site);
  cache(site, stored);
  return stored;
}
