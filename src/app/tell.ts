import type { Mission } from '../engine/mission/mission.ts';
import type { Site } from '../io/site.ts';
import { nextLine } from '../views/next-line.ts';
import { readMemo, writeMemo } from './memo.ts';

/** Notes that the orchestrator knows the present step, so that its next tool call brings no reminder of it. */
export function told(site: Site, m: Mission): void {
  writeMemo(site, m.owner, { ...readMemo(site, m.owner), calls: 0, told: nextLine(m, Date.now()) });
}

export function tell(site: Site, m: Mission, news?: string): string {
  told(site, m);
  return nextLine(m, Date.now(), news);
}
