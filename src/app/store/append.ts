import { join } from 'node:path';
import { JOURNAL_VERSION } from '../../engine/journal/events.ts';
import { isActive, ownerOf } from '../../engine/mission/state/lifecycle.ts';
import { withLock } from '../../io/files/lock.ts';
import { stampOf } from '../../io/files/scratch-file.ts';
import type { JournalEnd } from '../../io/journal/journal.ts';
import { appendEntry } from '../../io/journal/journal.ts';
import { switchedOff, switchedOn, switchOff, switchOn } from '../../io/journal/off-switch.ts';
import { ownFolder } from '../../io/journal/own-folder.ts';
import type { Project } from '../../io/project.ts';
import { PLAN_VIEW } from '../../views/files.ts';
import { holdBanner } from '../mission/banners.ts';
import type { AppendOptions, Committed, Transaction } from '../ports.ts';
import { notesOf } from './notes.ts';
import { LOCK_PATIENCE_MS, lockPath, missionIn, open } from './open.ts';
import { outsideEdits } from './outside-edits.ts';
import { publish, viewsAt } from './publish.ts';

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
      const { announce } = await import('./announce.ts');
      await announce(project, committed.m);
    }
    return committed;
  }
}

export function append<T>(
  project: Project,
  transaction: Transaction<T>,
  { byPerson = false, patienceMs }: AppendOptions,
): Promise<Committed<T>> {
  const attempt = async (): Promise<Committed<T> | undefined> => {
    const opened = open(project);
    const m = missionIn(opened);
    const planStamp = stampOf(join(project.dir, PLAN_VIEW));
    const edits = opened.unwritten.length ? [] : await outsideEdits(project, m, viewsAt(project, m), byPerson);
    const at = Date.now();
    const { events, result } = transaction(m, at, edits);
    return write(project, { m, result, events: [...opened.unwritten, ...events] }, at, opened.end, planStamp);
  };
  return locked(project, attempt, patienceMs);
}

/** The first entry of a new journal. The caller holds the lock. */
export const appendFirst = <T>(project: Project, committed: Committed<T>, at: number): Committed<T> | undefined =>
  write(project, committed, at, { stamp: 'none', size: 0, sound: 0, endsLine: true }, 'none');

/** `end` and `planStamp` are what the transaction found on disk. Gives undefined if someone has written since. */
function write<T>(
  project: Project,
  committed: Committed<T>,
  at: number,
  end: JournalEnd,
  planStamp: string,
): Committed<T> | undefined {
  const { m, events } = committed;
  const written = events.length ? appendEntry(project, end, { v: JOURNAL_VERSION, at, events }) : end;
  if (!written) return undefined;
  const owner = ownerOf(m);
  const revived = events.some(({ type }) => type === 'started' || type === 'resumed');
  if (!isActive(m)) switchOff(project);
  else if (revived || (switchedOff(project)?.id !== m.id && switchedOn(project)?.owner !== owner))
    switchOn(project, { id: m.id, owner });
  for (const event of events)
    if (event.type === 'alerted') holdBanner(notesOf(project), owner, `[MISSION] ${event.text}`);
  publish(project, { mission: m, end: written }, events.length > 0, planStamp);
  return committed;
}
