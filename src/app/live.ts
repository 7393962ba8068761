import type { Mission } from '../engine/mission/mission.ts';
import type { Site } from '../io/site.ts';
import { damagedView, type LiveView, liveView } from '../views/live.ts';
import { peek } from './open.ts';
import { watchOf } from './watch.ts';

/** Gives the view of the mission that a session owns. The mission is read again only when it has changed. */
export function follow(site: Site, session: string): () => Promise<LiveView | undefined> {
  let known: { stamp: string; mission?: Mission } | undefined;
  return async () => {
    const { stamp, owner, damage, active } = await watchOf(site);
    if (owner !== session) return undefined;
    if (damage) return damagedView(damage, active);
    if (known?.stamp !== stamp) known = { stamp, mission: (await peek(site)).mission };
    return known.mission && liveView(known.mission, Date.now());
  };
}
