import { join } from 'node:path';
import type { Entry } from '../../engine/journal/events.ts';
import { begin, evolve } from '../../engine/mission/state/evolve.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { VERSION } from '../../engine/version.ts';
import { readScratch, stampOf, writeScratch } from '../files/scratch-file.ts';
import { journalPath, type Project } from '../project.ts';
import { journalLoss, restoreRecords } from './backup.ts';
import { type Damage, type JournalEnd, readJournal } from './journal.ts';
import { forgetViews } from './view-files.ts';

/** With damage, `mission` is what the journal held before it. */
export type Stored = { mission?: Mission; end: JournalEnd; damage?: Damage };

const cachePath = (project: Project): string => join(project.store, 'mission.json');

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

function lastFold(project: Project): Stored | undefined {
  const cache = readScratch<{ version: string; stored: Stored }>(cachePath(project));
  return cache?.version === VERSION ? cache.stored : undefined;
}

/** The last fold, if the journal has not changed since. It makes a hook's cost independent of the journal's length. */
export function cached(project: Project): Stored | undefined {
  const stored = lastFold(project);
  return stored?.end?.stamp === stampOf(journalPath(project.dir)) ? stored : undefined;
}

export function cache(project: Project, stored: Stored): void {
  if (stored.mission) writeScratch(cachePath(project), { version: VERSION, stored });
}

/**
 * The journal's fold, once any loss is made good. A journal that was altered and still reads well would be believed, so
 * it too is put back if agents were at work: a search and replace can reach it. Damage is left for the person to see.
 */
function foldRestored(project: Project): Stored {
  const found = replay(project.dir);
  const loss = found.damage ? undefined : journalLoss(project);
  if (!loss || (loss === 'altered' && !lastFold(project)?.mission?.agents.leases.length)) return found;
  restoreRecords(project, loss);
  forgetViews(project);
  return replay(project.dir);
}

export function load(project: Project): Stored {
  const known = cached(project);
  if (known) return known;
  const stored = foldRestored(project);
  cache(project, stored);
  return stored;
}
