import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Event } from '../../engine/journal/events.ts';
import { exit } from '../../engine/mission/schedule/endings.ts';
import { evolve } from '../../engine/mission/state/evolve.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { withLock } from '../../io/files/lock.ts';
import { switchedOff, switchedOn } from '../../io/journal/off-switch.ts';
import { isLink } from '../../io/journal/own-folder.ts';
import { cached, load, type Stored } from '../../io/journal/replay.ts';
import type { Project } from '../../io/project.ts';

export const LOCK_PATIENCE_MS = 25_000;
export const NO_MISSION = 'There is no mission here. Start one with /enter-mission <task>.';

/** `unwritten` are the events of an exit that the journal has not taken yet; `mission` already reflects them. */
export type Opened = Stored & { unwritten: Event[] };

export const lockPath = (project: Project): string => join(project.dir, 'journal.lock');

export function open(project: Project, stored = load(project)): Opened {
  const { mission } = stored;
  const live = switchedOn(project);
  const missing =
    live && live.id !== mission?.id
      ? { problem: `The running mission’s .mission/journal.jsonl ${mission ? 'was replaced' : 'is missing or empty'}.` }
      : undefined;
  const unwritten = mission && switchedOff(project)?.id === mission.id ? exit(mission) : [];
  if (mission) for (const event of unwritten) evolve(mission, event, Date.now());
  return { ...stored, damage: stored.damage ?? missing, unwritten };
}

/** Reads without the lock, unless a writer is midway: waiting for it is quicker than folding the journal again. */
export async function peek(project: Project): Promise<Opened> {
  const known = cached(project);
  if (known || isLink(project.dir) || !existsSync(lockPath(project))) return open(project, known);
  return withLock(lockPath(project), LOCK_PATIENCE_MS, () => open(project)).catch(() => open(project));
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

export const readMission = async (project: Project): Promise<Mission> => missionIn(await peek(project));
