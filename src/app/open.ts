import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { exit } from '../engine/mission/endings.ts';
import type { Event } from '../engine/mission/events.ts';
import { evolve } from '../engine/mission/evolve.ts';
import type { Mission } from '../engine/mission/mission.ts';
import { withLock } from '../io/lock.ts';
import { isLink } from '../io/own-folder.ts';
import type { Site } from '../io/site.ts';
import { cached, load, type Stored } from '../io/store.ts';
import { switchedOff, switchedOn } from '../io/switch.ts';

export const LOCK_PATIENCE_MS = 25_000;
export const NO_MISSION = 'There is no mission here. Start one with /enter-mission <task>.';

/** `unwritten` are the events of an exit that the journal has not taken yet; `mission` already reflects them. */
export type Opened = Stored & { unwritten: Event[] };

export const lockPath = (site: Site): string => join(site.dir, 'journal.lock');

export function open(site: Site, stored = load(site)): Opened {
  const { mission } = stored;
  const live = switchedOn(site);
  const missing =
    live && live.id !== mission?.id
      ? { problem: `The running mission’s .mission/journal.jsonl ${mission ? 'was replaced' : 'is missing or empty'}.` }
      : undefined;
  const unwritten = mission && switchedOff(site)?.id === mission.id ? exit(mission) : [];
  if (mission) for (const event of unwritten) evolve(mission, event, Date.now());
  return { ...stored, damage: stored.damage ?? missing, unwritten };
}

/** Reads without the lock, unless a writer is midway: waiting for it is quicker than folding the journal again. */
export async function peek(site: Site): Promise<Opened> {
  const known = cached(site);
  if (known || isLink(site.dir) || !existsSync(lockPath(site))) return open(site, known);
  return withLock(lockPath(site), LOCK_PATIENCE_MS, () => open(site)).catch(() => open(site));
}

export function damageText({ problem, newer }: NonNullable<Stored['damage']>): string {
  const mend = newer
    ? ''
    : ' The person can move it away, so that Mission puts back its own copy, or run /exit-mission and start a new mission; the old files are then archived.';
  return `${problem.replace(/\.?$/, '.')} Nothing was changed.${mend}`;
}

export function missionIn({ mission, damage }: Stored): Mission {
  if (damage) throw new Error(damageText(damage));
  if (!mission) throw new Error(NO_MISSION);
  return mission;
}

export const readMission = async (site: Site): Promise<Mission> => missionIn(await peek(site));
