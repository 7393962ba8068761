import type { Lease } from '../../engine/mission/state/agents.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { lines } from '../../engine/wording.ts';
import type { Notes, Ports } from '../ports.ts';

export const bannerOf = (m: Mission, text: string): string | undefined =>
  m.settings.progressBanners ? `[MISSION] ${text}` : undefined;

/** The terminal shows nothing from a background agent's hooks, so there its gate's banners wait for its notification. */
export function showOrHold(
  { host, notes }: Ports,
  { agent, background }: Pick<Lease, 'agent' | 'background'>,
  banner: string,
): string | undefined {
  if (!agent || !background || !host.attended) return banner;
  holdBanner(notes, agent, banner);
  return undefined;
}

/** Keeps a banner until this agent's notification or, given the owning session, until any agent's. */
export function holdBanner(notes: Notes, key: string, banner: string): void {
  const note = notes.banner(key);
  note.write(lines(note.read(), banner));
}

export function takeBanners(notes: Notes, keys: string[]): string {
  return lines(
    keys.map((key) => {
      const note = notes.banner(key);
      const held = note.read();
      if (held) note.write('');
      return held;
    }),
  );
}
