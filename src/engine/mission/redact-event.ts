import { redact } from '../evidence/redact.ts';
import type { Event } from './events.ts';

/** Where events hold prose. Commands, ids and paths must stay exact, or the mission could not go on from them. */
const PROSE = new Set(
  'task goal description doneWhen question when text reason summary claim evidence testsNeeded output failing errors detail digest'.split(
    ' ',
  ),
);
const EXACT = new Set(['feature', 'options', 'commands', 'kind']);

export function redactEvent(event: Event, secrets: string[]): unknown {
  const walk = (value: unknown, isProse: boolean): unknown => {
    if (typeof value === 'string') return isProse ? redact(value, secrets) : value;
    if (Array.isArray(value)) return value.map((item) => walk(item, isProse));
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, walk(item, !EXACT.has(key) && (isProse || PROSE.has(key)))]),
    );
  };
  return walk(event, false);
}
