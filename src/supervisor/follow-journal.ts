import { setTimeout as sleep } from 'node:timers/promises';
import { readMission } from '../app/store/open.ts';
import type { Entry } from '../engine/journal/events.ts';
import { upgradeEntry } from '../engine/journal/upgrade.ts';
import { runOf } from '../engine/mission/state/agents.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import { urgentHalt } from '../engine/run/halt.ts';
import { isBlocked } from '../engine/run/permissions.ts';
import { stampOf } from '../io/files/scratch-file.ts';
import { tailOf } from '../io/host/transcript.ts';
import { offPath } from '../io/journal/off-switch.ts';
import { journalPath } from '../io/project.ts';
import { progressOf } from '../views/run.ts';
import type { Runner } from './runner.ts';

const POLL_MS = 100;
const MAX_NEWS_BYTES = 32 * 1024 * 1024;

export type Follower = {
  /** Tells what is new in the journal. */
  catchUp: () => Promise<Mission>;
  /** Resolves when the run halts. */
  done: Promise<void>;
};

/** Follows the journal from `offset`: shows progress, and halts the run for what happens outside its hosts. */
export function followJournal(runner: Runner, first: Mission, offset: number, onPulse: (m: Mission) => void): Follower {
  const { project, claim, signal } = runner;
  const journal = journalPath(project.dir);
  let [m, read, seen] = [first, offset, ''];

  async function readNews(): Promise<Mission> {
    const stamp = `${stampOf(journal)} ${stampOf(offPath(project))}`;
    if (stamp === seen) return m;
    const { lines, end } = tailOf(journal, MAX_NEWS_BYTES, read);
    m = await readMission(project);
    [read, seen] = [end, stamp];
    if (m.id === claim.id) for (const line of lines) hear(runner, m, line);
    return m;
  }
  let last = Promise.resolve(first);
  const catchUp = (): Promise<Mission> => {
    last = last.then(readNews);
    return last;
  };

  async function follow(): Promise<void> {
    for (; !signal.aborted; await sleep(POLL_MS, 0, { signal }).catch(() => {})) {
      await catchUp();
      const halt = urgentHalt(m, claim, Date.now());
      if (halt) runner.halt(halt);

      onPulse(m);
    }
  }
  return { catchUp, done: follow().catch((error: unknown) => runner.halt({ why: 'error', error })) };
}

function hear(runner: Runner, m: Mission, line: string): void {
  let entry: Entry;
  try {
    entry = upgradeEntry(JSON.parse(line)) as Entry;
  } catch {
    // Reading the mission has just shown the journal sound, so this is the empty or cut line at the tail's edge.
    return;
  }
  for (const event of entry.events) {
    const progress = progressOf(event, m);
    if (progress) runner.tell(progress);
    if (event.type !== 'released') continue;
    const agent = runOf(m, event.lease)?.agent ?? '';
    if (isBlocked(entry.events, event.lease, runner.denials.get(agent) ?? [])) runner.halt({ why: 'blocked' });
  }
}
