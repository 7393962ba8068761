import { type Event, type EventOf, eventSchema } from '../../engine/journal/events.ts';
import { redactEvent } from '../../engine/journal/redact-event.ts';
import { upkeep } from '../../engine/mission/schedule/upkeep.ts';
import { begin, evolve } from '../../engine/mission/state/evolve.ts';
import { isActive } from '../../engine/mission/state/lifecycle.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { consentUpkeep } from '../checks/consent.ts';
import type { AppendOptions, Committed, Ports } from '../ports.ts';

/** Applies events to the mission at once; they reach the journal together when the transaction ends. */
export type Recorder = (events: Event[]) => void;

/** Parsing here means that nothing is written which a later replay would read differently, or not at all. */
const storable = (ports: Ports, event: Event): Event => eventSchema.parse(redactEvent(event, ports.secrets.all()));

/** Records what `decide` does, and then all that follows from it. */
function applied<T>(ports: Ports, m: Mission, at: number, decide: (record: Recorder) => T): Committed<T> {
  const events: Event[] = [];
  const record: Recorder = (decided) => {
    for (const event of decided.map((each) => storable(ports, each))) {
      evolve(m, event, at);
      events.push(event);
    }
  };
  const result = decide(record);
  record(consentUpkeep(ports, m));
  for (let due = upkeep(m, at); due.length; due = upkeep(m, at)) record(due);
  return { m, result, events };
}

/**
 * Reads, decides and commits under the journal's lock. `decide` is synchronous, so no check or Jev call can hold the lock,
 * and it runs again if the lock was lost. Throws when there is no sound journal.
 */
export function transact<T>(
  ports: Ports,
  decide: (m: Mission, record: Recorder, now: number) => T,
  options: AppendOptions = {},
): Promise<Committed<T>> {
  return ports.journal.append(
    (m, at, edits) =>
      applied(ports, m, at, (record) => {
        record(edits);
        return decide(m, record, at);
      }),
    options,
  );
}

/** Commits what `decide` returns, unless the mission has ended meanwhile. */
export async function update(ports: Ports, decide: (m: Mission, now: number) => Event[]): Promise<Mission> {
  return (await transact(ports, (m, record, now) => isActive(m) && record(decide(m, now)))).m;
}

/** A new mission, and the events of its journal's first line. */
export function firstEntry(ports: Ports, event: EventOf<'started'>, more: Event[], at: number): Committed<void> {
  const started = storable(ports, event) as EventOf<'started'>;
  const first = applied(ports, begin(structuredClone(started), at), at, (record) => record(more));
  return { ...first, events: [started, ...first.events] };
}
