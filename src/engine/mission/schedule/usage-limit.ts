import type { Event } from '../../journal/events.ts';
import { clip } from '../../wording.ts';
import { modeOf } from '../state/lifecycle.ts';
import type { Mission } from '../state/mission.ts';
import type { UsageLimit } from '../state/spending.ts';

/** A reset time past this is not in seconds. */
const LATEST_SECONDS = 1e11;

type Details = { rate_limit_info?: { status?: unknown; resetsAt?: unknown; rateLimitType?: unknown } };

/** Reads the details of one of the host's API errors. A limit with no reset time cannot be waited for, and is none. */
export function limitIn(details: unknown): UsageLimit | undefined {
  const { status, resetsAt, rateLimitType } = (details as Details | undefined)?.rate_limit_info ?? {};
  if (status !== 'rejected' || typeof resetsAt !== 'number' || !(resetsAt > 0 && resetsAt < LATEST_SECONDS))
    return undefined;
  const window = typeof rateLimitType === 'string' ? rateLimitType : 'account’s';
  const name = window.replace('five_hour', '5-hour').replace('seven_day', 'weekly').replaceAll('_', ' ');
  return { name: clip(name, 40), until: resetsAt * 1000 };
}

/** The API error that a transcript's last reply reports, if it reports one. */
export function lastErrorIn(lines: string[]): { limit?: UsageLimit } | undefined {
  for (const line of lines.toReversed()) {
    try {
      const { type, isApiErrorMessage, apiErrorParams } = line.includes('"assistant"') ? JSON.parse(line) : {};
      if (type === 'assistant') return isApiErrorMessage ? { limit: limitIn(apiErrorParams) } : undefined;
    } catch {
      // The first line of a tail is cut.
    }
  }
  return undefined;
}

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
