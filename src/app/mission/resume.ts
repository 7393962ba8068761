import type { Driver, Event } from '../../engine/journal/events.ts';
import { cutShort } from '../../engine/mission/schedule/endings.ts';
import { isActive, isComplete } from '../../engine/mission/state/lifecycle.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { withoutUserOnly } from '../../engine/settings/settings.ts';
import type { Ports } from '../ports.ts';
import { followBranch } from '../workspace/branch.ts';
import { surveyProject } from '../workspace/survey.ts';
import { transact } from './transact.ts';

/** Takes up the settings files as they are now. Only a person's action calls this. */
export function reconfigure(ports: Ports, m: Mission, own = m.ownSettings): Event[] {
  const resolved = ports.settings.current(own);
  if (!resolved.ok) return [];
  const settings = withoutUserOnly(resolved.value.settings);
  return JSON.stringify([settings, own]) === JSON.stringify([m.settings, m.ownSettings])
    ? []
    : [{ type: 'configured', settings, own }];
}

/** `renew` is for a person's own action: it renews the budgets and takes up changed settings. */
export type Resumption = { renew: boolean; agentsLive: boolean };

export async function resume(ports: Ports, driver: Driver, { renew, agentsLive }: Resumption): Promise<Mission> {
  const { m } = await transact(
    ports,
    (now, record) => {
      // Only a person brings an ended mission back.
      if (isComplete(now) || (!isActive(now) && !renew)) return;
      record([
        ...(agentsLive ? [] : cutShort(now.agents.leases, 'session-ended')),
        { type: 'resumed', renew, ...driver },
      ]);
      if (renew) record(reconfigure(ports, now));
    },
    { byPerson: renew },
  );
  const followed = await followBranch(ports, m);
  // The project may have changed meanwhile, and a mission from an earlier release has no survey.
  return isActive(followed) ? surveyProject(ports, followed, await ports.workspace.snapshot()) : followed;
}
