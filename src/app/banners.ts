import { join } from 'node:path';
import type { Lease, Mission } from '../engine/mission/mission.ts';
import { lines } from '../engine/wording.ts';
import { fileSafe } from '../io/markers.ts';
import { readScratch, writeScratch } from '../io/scratch-file.ts';
import type { Site } from '../io/site.ts';
import { memoFolder } from './memo.ts';

const heldPath = (site: Site, agent: string): string => join(memoFolder(site), `${fileSafe(agent)}.banner`);

export const bannerOf = (m: Mission, text: string): string | undefined =>
  m.settings.progressBanners ? `[MISSION] ${text}` : undefined;

/** The terminal shows nothing from a background agent's hooks, so there its gate's banners wait for its notification. */
export function showOrHold(site: Site, { agent, background }: Lease, banner: string): string | undefined {
  if (!agent || !background || site.env.CLAUDE_CODE_SESSION_ATTENDED !== '1') return banner;
  hold(site, agent, banner);
  return undefined;
}

/** Keeps a banner until this agent's notification or, given the owning session, until any agent's. */
export function hold(site: Site, key: string, banner: string): void {
  writeScratch(heldPath(site, key), lines(readScratch<string>(heldPath(site, key)), banner));
}

export function takeHeld(site: Site, agents: string[]): string {
  return lines(
    agents.map((agent) => {
      const held = readScratch<string>(heldPath(site, agent));
      if (held) writeScratch(heldPath(site, agent), '');
      return held;
    }),
  );
}
