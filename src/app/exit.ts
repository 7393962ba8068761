import { exit } from '../engine/mission/endings.ts';
import type { Site } from '../io/site.ts';
import { switchOff } from '../io/switch.ts';
import { writeOnce } from '../io/view-files.ts';
import { stateOf } from '../views/state-files.ts';
import { type Opened, open } from './open.ts';
import { transact } from './transact.ts';

const STOPPED = 'Mission stopped. Its agents end at their next tool call, and everything is kept.';

/** The emergency stop. The switch comes first, so it holds even if nothing else can be read or written. */
export async function exitMission(site: Site): Promise<string> {
  const wasOn = switchOff(site);
  try {
    const opened = open(site);
    const { mission, damage } = opened;
    if (damage) return `${STOPPED} ${showEnded(site, opened)}`;
    if (!mission) return wasOn ? STOPPED : 'There is no mission here.';
    if (mission.completedAt) return 'The mission is already complete.';
    await transact(site, (m, record) => record(exit(m)), { byPerson: true });
    return `${STOPPED} /enter-mission resumes it.`;
  } catch (error) {
    if (!wasOn) throw error;
    return `${STOPPED} The journal could not record it yet: ${(error as Error).message}`;
  }
}

/** A damaged journal is left as it is, so only state.json can show the ending. */
function showEnded(site: Site, { mission, damage }: Opened): string {
  const now = Date.now();
  const known = mission
    ? stateOf({ ...mission, active: false, endedAt: now }, now)
    : { active: false, endedAt: new Date(now).toISOString() };
  if (!damage?.newer) writeOnce(site, 'state.json', `${JSON.stringify(known, null, 2)}\n`);
  return damage?.problem ?? '';
}
