import { join } from 'node:path';
import { type Event, type EventOf, eventSchema, JOURNAL_VERSION } from '../../engine/journal/events.ts';
import { redactEvent } from '../../engine/journal/redact-event.ts';
import { upkeep } from '../../engine/mission/schedule/upkeep.ts';
import { begin, evolve } from '../../engine/mission/state/evolve.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { withLock } from '../../io/files/lock.ts';
import { stampOf } from '../../io/files/scratch-file.ts';
import { appendEntry, type JournalEnd } from '../../io/journal/journal.ts';
import { switchedOff, switchedOn, switchOff, switchOn } from '../../io/journal/off-switch.ts';
import { ownFolder } from '../../io/journal/own-folder.ts';
import type { Project } from '../../io/project.ts';
import { secretsOf } from '../../io/secrets/secrets.ts';
import { PLAN_VIEW } from '../../views/files.ts';
import { consentUpkeep } from '../checks/consent.ts';
import { LOCK_PATIENCE_MS, lockPath, missionIn, open } from '../store/open.ts';
import { outsideEdits } from '../store/outside-edits.ts';
import { publish, viewsAt } from '../store/publish.ts';
import { hold } from './banners.ts';

/** Applies events to the mission at once; they reach the journal together when the transaction ends. */
export type Recorder = (events: Event[]) => void;
export type Committed<T> = { m: Mission; result: T; events: Event[] };

/** Parsing here means that nothing is written which a later replay would read differently, or not at all. */
const storable = (project: Project, event: Event): Event => eventSchema.parse(redactEvent(event, secretsOf(project)));

/** What a transaction found on disk, and the events that it starts with. */
type Basis = { m: Mission; end: JournalEnd; planStamp: string; at: number; events: Event[] };

function commit<T>(
  project: Project,
  { m, end, planStamp, at, events }: Basis,
  decide: (record: Recorder) => T,
): Committed<T> | undefined {
  const record: Recorder = (decided) => {
    for (const event of decided.map((each) => storable(project, each))) {
      evolve(m, event, at);
      events.push(event);
    }
  };
  const result = decide(record);
  record(consentUpkeep(project, m));
  for (let due = upkeep(m, at); due.length; due = upkeep(m, at)) record(due);
  const written = events.length ? appendEntry(project, end, { v: JOURNAL_VERSION, at, events }) : end;
  if (!written) return undefined;
  const revived = events.some(({ type }) => type === 'started' || type === 'resumed');
  if (!m.active) switchOff(project);
  else if (revived || (switchedOff(project)?.id !== m.id && switchedOn(project)?.owner !== m.owner))
    switchOn(project, m);
  for (const event of events) if (event.type === 'alerted') hold(project, m.owner, `[MISSION] ${event.text}`);
  publish(project, { mission: m, end: written }, events.length > 0, planStamp);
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
  project: Project,
  attempt: () => Promise<Committed<T> | undefined>,
  patienceMs = LOCK_PATIENCE_MS,
): Promise<Committed<T>> {
  for (;;) {
    ownFolder(project);
    const committed = await withLock(lockPath(project), patienceMs, attempt).catch(explained);
    if (!committed) continue;
    if (committed.events.some(({ type }) => type === 'asked' || type === 'finished')) {
      const { announce } = await import('../store/announce.ts');
      await announce(project, committed.m);
    }
    return committed;
  }
}

/**
 * Reads, decides and commits under the journal's lock. `decide` is synchronous, so no check or Jev call can hold the lock,
 * and it runs again if the lock was lost. Throws when there is no sound journal.
 */
export function transact<T>(
  project: Project,
  decide: (m: Mission, record: Recorder, now: number) => T,
  { byPerson = false, patienceMs }: { byPerson?: boolean; patienceMs?: number } = {},
): Promise<Committed<T>> {
  const attempt = async (): Promise<Committed<T> | undefined> => {
    const opened = open(project);
    const m = missionIn(opened);
    const planStamp = stampOf(join(project.dir, PLAN_VIEW));
    const edits = opened.unwritten.length ? [] : await outsideEdits(project, m, viewsAt(project, m), byPerson);
    const now = Date.now();
    return commit(project, { m, end: opened.end, planStamp, at: now, events: opened.unwritten }, (record) => {
      record(edits);
      return decide(m, record, now);
    });
  };
  return locked(project, attempt, patienceMs);
}

/** Commits what `decide` returns, unless the mission has ended meanwhile. */
export async function update(project: Project, decide: (m: Mission, now: number) => Event[]): Promise<Mission> {
  return (await transact(project, (m, record, now) => m.active && record(decide(m, now)))).m;
}

/** The first entry of a new journal. The caller holds the lock. */
export function commitStart(project: Project, event: EventOf<'started'>, more: Event[]): Committed<void> | undefined {
  const started = storable(project, event) as EventOf<'started'>;
  const now = Date.now();
  const end = { stamp: 'none', size: 0, sound: 0, endsLine: true };
  return commit(
    project,
    { m: begin(structuredClone(started), now), end, planStamp: 'none', at: now, events: [started] },
    (record) => record(more),
  );
}
