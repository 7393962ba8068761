import type { Event } from '../../journal/events.ts';
import type { Mission } from '../state/mission.ts';
import type { UsageLimit } from '../state/spending.ts';

export const limitOn = ({ limit }: { limit?: UsageLimit }, now: number): UsageLimit | undefined =>
  limit && limit.until > now ? limit : undefined;

/** Of two limits, the one that lasts longer. */
export const longer = (known: UsageLimit | undefined, met: UsageLimit): UsageLimit =>
  known && known.until >= met.until ? known : met;

/** Records a limit that was met. `lease` is a dispatch that it cut short, whose step is given back. */
export function limitMet(m: Mission, met: UsageLimit | undefined, lease?: string): Event[] {
  if (!met) return [];
  const limit = longer(m.spending.limit, met);
  return lease || limit !== m.spending.limit ? [{ type: 'limited', ...limit, lease }] : [];
}

export const limitLifted = ({ spending: { limit } }: Mission): Event[] =>
  limit ? [{ type: 'limited', name: limit.name, until: 0 }] : [];
