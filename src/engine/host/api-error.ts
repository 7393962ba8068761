import type { UsageLimit } from '../mission/state/spending.ts';
import { clip } from '../wording.ts';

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
