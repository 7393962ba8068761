import type { Mission } from '../engine/mission/mission.ts';
import type { Site } from '../io/site.ts';
import { damagedView, type LiveView, liveView, questionId } from '../views/live.ts';
import { hearPerson } from './answer.ts';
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

/** Answers the question that a button was drawn for, and says whether it was still open. */
export async function choose(site: Site, question: string, choice: string): Promise<boolean> {
  const { answered } = await hearPerson(site, choice, 'command', (m) => questionId(m) === question);
  return answered !== undefined;
}
