import type { Site } from '../io/site.ts';
import { statusText } from '../views/status.ts';
import { jevOff } from './consult.ts';
import { missionIn, NO_MISSION, peek } from './open.ts';

export async function statusOf(site: Site): Promise<string> {
  const opened = await peek(site);
  if (!opened.mission && !opened.damage) return NO_MISSION;
  const m = missionIn(opened);
  return statusText(m, Date.now(), jevOff(site, m));
}
