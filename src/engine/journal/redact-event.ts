import type { Plan } from '../plan/plan.ts';
import { redact, secretsGivenIn } from '../secrets/redact.ts';
import type { Event } from './events.ts';

/** Where events hold prose. Commands, ids and paths must stay exact, or the mission could not go on from them. */
const PROSE = new Set(
  'task goal description doneWhen question when text reason summary claim evidence testsNeeded output failing errors detail digest concerns why notes'.split(
    ' ',
  ),
);
const EXACT = new Set(['feature', 'options', 'commands', 'kind']);

/**
 * Agents work from the stored task, plan and answers. A password such as `postgres` is also a word, and masking it there
 * would change the order. It is still masked in output, and in all that goes to Jev.
 */
export const inOrders = (secrets: string[]): string[] => secrets.filter((secret) => !/^[a-z]{1,12}$/.test(secret));

const ORDERS = new Set<Event['type']>(['started', 'numbered', 'proposed', 'planned', 'answered', 'remarked', 'spoke']);

export const redactPlan = (plan: Plan, secrets: string[]): Plan =>
  (redactEvent({ type: 'planned', plan }, secrets) as { plan: Plan }).plan;

function withProse(event: Event, change: (text: string) => string): unknown {
  const walk = (value: unknown, isProse: boolean): unknown => {
    if (typeof value === 'string') return isProse ? change(value) : value;
    if (Array.isArray(value)) return value.map((item) => walk(item, isProse));
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, walk(item, !EXACT.has(key) && (isProse || PROSE.has(key)))]),
    );
  };
  return walk(event, false);
}

/** The secrets that a task, a plan or an answer gives. */
export function secretsGivenBy(event: Event): string[] {
  const given = new Set<string>();
  if (ORDERS.has(event.type))
    withProse(event, (text) => {
      for (const secret of secretsGivenIn(text)) given.add(secret);
      return text;
    });
  return [...given];
}

export function redactEvent(event: Event, known: string[]): unknown {
  const secrets = ORDERS.has(event.type) ? [...inOrders(known), ...secretsGivenBy(event)] : known;
  return withProse(event, (text) => redact(text, secrets));
}
