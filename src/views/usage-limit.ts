import { engineDispatches } from '../engine/mission/schedule/by-engine.ts';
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
  const inSession = engineDispatches(m)
    ? 'This session goes on then; "continue" tries now.'
    : '"continue" goes on, then or now.';
  const then = modeOf(m) === 'interactive' ? inSession : '`mission run` goes on then.';
  return `${limitText(limit)} The wait is on no budget. ${then}`;
}
