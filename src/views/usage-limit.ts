import { modeOf } from '../engine/mission/state/lifecycle.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import type { UsageLimit } from '../engine/mission/state/spending.ts';

export function limitText({ name, until }: UsageLimit): string {
  const time = new Date(until).toLocaleString('en-GB', {
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    hour: '2-digit',
    minute: '2-digit',
    timeZoneName: 'short',
  });
  return `The ${name} usage limit is reached, and resets on ${time}.`;
}

export function limitPauseText(m: Mission, limit: UsageLimit): string {
  const then = modeOf(m) === 'interactive' ? '"continue" goes on, then or now.' : '`mission run` goes on then.';
  return `${limitText(limit)} The wait is on no budget. ${then}`;
}
