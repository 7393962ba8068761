import { join } from 'node:path';
import { type Event, type EventOf, eventSchema, JOURNAL_VERSION } from '../engine/mission/events.ts';
import { begin, evolve } from '../engine/mission/evolve.ts';
import type { Mission } from '../engine/mission/mission.ts';
import { redactEvent } from '../engine/mission/redact-event.ts';
import { upkeep } from '../engine/mission/upkeep.ts';
import { appendEntry, type JournalEnd } from '../io/journal.ts';
import { withLock } from '../io/lock.ts';
import { ownFolder } from '../io/own-folder.ts';
import { stampOf } from '../io/scratch-file.ts';
import { secretsOf } from '../io/secrets.ts';
import type { Site } from '../io/site.ts';
import { switchedOff, switchedOn, switchOff, switchOn } from '../io/switch.ts';
import { PLAN_VIEW } from '../views/files.ts';
import { hold } from './banners.ts';
import { consentUpkeep } from './consent.ts';
import { LOCK_PATIENCE_MS, lockPath, missionIn, open } from './open.ts';
import { outsideEdits } from './outside-edits.ts';
import { publish, viewsAt } from './publish.ts';

/** Applies events to the mission at once; they reach the journal together when the transaction ends. */
export type Recorder = (events: Event[]) => void;
export type Committed<T> = { m: Mission; result: T; events: Event[] };

/** Parsing here means that nothing is written which a later replay would read differently, or not at all. */
const storable = (site: Site, event: Event): Event => eventSchema.parse(redactEvent(event, secretsOf(site)));

/** What a transaction found on disk, and the events that it starts with. */
type Basis = { m: Mission; end: JournalEnd; planStamp: string; at: number; events: Event[] };

function commit<T>(
  site: Site,
  { m, end, planStamp, at, events }: Basis,
  decide: (record: Recorder) => T,
): Committed<T> | undefined {
  const record: Recorder = (decided) => {
    for (const event of decided.map((each) => storable(site, each))) {
      evolve(m, event, at);
      events.push(event);
    }
  };
  const result = decide(record);
  record(consentUpkeep(site, m));
  for (let due = upkeep(m, at); due.length; due = upkeep(m, at)) record(due);
  const written = events.length ? appendEntry(site, end, { v: JOURNAL_VERSION, at, events }) : end;
  if (!written) return undefined;
  const revived = events.some(({ type }) => type === 'started' || type === 'resumed');
  if (!m.active) switchOff(site);
  else if (revived || (switchedOff(site)?.id !== m.id && switchedOn(site)?.owner !== m.owner)) switchOn(site, m);
  for (const event of events) if (event.type === 'alerted') hold(site, m.owner, `[MISSION] ${event.text}`);
  publish(site, { mission: m, end: written }, events.length > 0, planStamp);
  return { m, result, events };
}

const UNWRITABLE = ['ENOSPC', 'EDQUOT', 'EFBIG', 'EROFS', 'EACCES', 'EPERM'];

function explained(error: NodeJS.ErrnoException): never {
  if (!UNWRITABLE.includes(error.code ?? '')) throw error;
  throw new Error(
    `The mission’s records cannot be written (${error.message}). Free some space or mend the permissions.`,
    {
      cause: error,
    },
  );
}

export async function locked<T>(
  site: Site,
  attempt: () => Promise<Committed<T> | undefined>,
  patienceMs = LOCK_PATIENCE_MS,
): Promise<Committed<T>> {
  for (;;) {
    ownFolder(site);
    const committed = await withLock(lockPath(site), patienceMs, attempt).catch(explained);
    if (!committed) continue;
    if (committed.events.some(({ type }) => type === 'asked' || type === 'finished')) {
      const { announce } = await import('./announce.ts');
      await announce(site, committed.m);
    }
    return committed;
  }
}

/**
 * Reads, decides and commits under the journal's lock. `decide` is synchronous, so no check or Jev call can hold the lock,
 * and it runs again if the lock was lost. Throws when there is no sound journal.
 */
export function transact<T>(
  site: Site,
  decide: (m: Mission, record: Recorder, now: number) => T,
  { byPerson = false, patienceMs }: { byPerson?: boolean; patienceMs?: number } = {},
): Promise<Committed<T>> {
  const attempt = async (): Promise<Committed<T> | undefined> => {
    const opened = open(site);
    const m = missionIn(opened);
    const planStamp = stampOf(join(site.dir, PLAN_VIEW));
    const edits = opened.unwritten.length ? [] : await outsideEdits(site, m, viewsAt(site, m), byPerson);
    const now = Date.now();
    return commit(site, { m, end: opened.end, planStamp, at: now, events: opened.unwritten }, (record) => {
      record(edits);
      return decide(m, record, now);
    });
  };
  return locked(site, attempt, patienceMs);
}

/** Commits what `decide` returns, unless the mission has ended meanwhile. */
export async function update(site: Site, decide: (m: Mission, now: number) => Event[]): Promise<Mission> {
  return (await transact(site, (m, record, now) => m.active && record(decide(m, now)))).m;
}

/** The first entry of a new journal. The caller holds the lock. */
export function commitStart(site: Site, event: EventOf<'started'>, more: Event[]): Committed<void> | undefined {
  const started = storable(site, event) as EventOf<'started'>;
  const now = Date.now();
  const end = { stamp: 'none', size: 0, sound: 0, endsLine: true };
  return commit(
    site,
    { m: begin(structuredClone(started), now), end, planStamp: 'none', at: now, events: [started] },
    (record) => record(more),
  );
}
