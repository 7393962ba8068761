import { join } from 'node:path';
import type { Lease, Mission } from '../../engine/mission/state/mission.ts';
import { lines } from '../../engine/wording.ts';
import { readScratch, writeScratch } from '../../io/files/scratch-file.ts';
import { fileSafe } from '../../io/host/markers.ts';
import type { Project } from '../../io/project.ts';
import { memoFolder } from '../session/memo.ts';

const heldPath = (project: Project, agent: string): string => join(memoFolder(project), `${fileSafe(agent)}.banner`);

export const bannerOf = (m: Mission, text: string): string | undefined =>
  m.settings.progressBanners ? `[MISSION] ${text}` : undefined;

/** The terminal shows nothing from a background agent's hooks, so there its gate's banners wait for its notification. */
export function showOrHold(project: Project, { agent, background }: Lease, banner: string): string | undefined {
  if (!agent || !background || project.env.CLAUDE_CODE_SESSION_ATTENDED !== '1') return banner;
  hold(project, agent, banner);
  return undefined;
}

/** Keeps a banner until this agent's notification or, given the owning session, until any agent's. */
export function hold(project: Project, key: string, banner: string): void {
  writeScratch(heldPath(project, key), lines(readScratch<string>(heldPath(project, key)), banner));
}

export function takeHeld(project: Project, agents: string[]): string {
  return lines(
    agents.map((agent) => {
      const held = readScratch<string>(heldPath(project, agent));
      if (held) writeScratch(heldPath(project, agent), '');
      return held;
    }),
  );
}
