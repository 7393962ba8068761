import { statSync } from 'node:fs';
import { update } from '../app/mission/transact.ts';
import { portsOf } from '../app/real-ports.ts';
import { readMission } from '../app/store/open.ts';
import { type Parsed, refused } from '../engine/document/parsed.ts';
import type { Event } from '../engine/journal/events.ts';
import { budgetQuestion } from '../engine/mission/conversation/questions.ts';
import { cutShort } from '../engine/mission/schedule/endings.ts';
import { isComplete, ownerOf } from '../engine/mission/state/lifecycle.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import { type Halt, isOurs } from '../engine/run/halt.ts';
import { oneLine } from '../engine/wording.ts';
import { unmark } from '../io/host/markers.ts';
import { flagsEnableSandbox, noteSandbox } from '../io/host/sandbox.ts';
import { journalPath, type Project } from '../io/project.ts';
import { type Enrol, withRunnerLease } from '../io/runner/lease.ts';
import type { Progress, Totals } from '../views/run.ts';
import { direct } from './direct.ts';
import { followJournal } from './follow-journal.ts';
import type { Claude } from './host.ts';
import { claimMission, type Intent, intentOf, type RunOrder, sessionToResume } from './intent.ts';
import type { Runner } from './runner.ts';
import { supervise } from './supervised.ts';

export type Audience = { tell: (progress: Progress) => void; pulse: (m: Mission) => void };
export type Ran = { halt: Halt; m: Mission; totals: Totals; mends: string[] };
/** `project` is from `withRunSettings`. `signal`'s reason is a `Halt`. */
export type Setting = { project: Project; claude: Claude; audience: Audience; signal: AbortSignal };

export const noTotals = (): Totals => ({ requests: 0, costUsd: 0, restarts: 0, retries: 0, waitedMs: 0 });

export const busyText = (pid?: number): string =>
  `Another \`mission run\` is working here${pid ? ` (process ${pid})` : ''}. Watch it with \`mission status\`, or stop it with \`mission exit\`.`;

/** Starts or resumes a mission and sees it through. A refusal means that nothing was launched. */
export async function runMission(setting: Setting, order: RunOrder): Promise<Parsed<Ran>> {
  // Asked first so that a bad order leaves no trace, and again under the lease, since a runner may have just ended.
  const early = await intentOf(setting.project, order);
  if (!early.ok) return early;
  const leased = await withRunnerLease(setting.project, async (enrol): Promise<Parsed<Ran>> => {
    const intent = await intentOf(setting.project, order);
    return intent.ok ? { ok: true, value: await drive(setting, order, intent.value, enrol) } : intent;
  });
  return leased.ok ? leased.value : refused([busyText(leased.pid)]);
}

async function drive(
  { project, claude, audience, signal: outer }: Setting,
  order: RunOrder,
  intent: Intent,
  enrol: Enrol,
): Promise<Ran> {
  const totals = noTotals();
  if (intent.kind === 'resume' && isComplete(intent.m))
    return { halt: { why: 'complete' }, m: intent.m, totals, mends: [] };
  const offset = intent.kind === 'resume' ? statSync(journalPath(project.dir)).size : 0;
  const { m: first, notes } = await claimMission(project, intent, order.layer);
  const { id } = first;
  const { owner, mode } = first.lifecycle.driver;
  if (flagsEnableSandbox(project, claude.flags)) noteSandbox(project, owner);
  const verb = intent.kind === 'start' ? 'Started' : 'Resumed';
  audience.tell({ event: verb.toLowerCase(), text: `${verb}: ${oneLine(first.task, 100)}`, mission: id, mode });
  if (intent.kind === 'resume' && order.planFile)
    notes.push(
      'It goes on with the plan that it has recorded. To start again from the file, run `mission exit` first.',
    );
  for (const text of notes) audience.tell({ event: 'note', text });

  const halted = new AbortController();
  const signal = AbortSignal.any([outer, halted.signal]);
  const runner: Runner = {
    project: { ...project, signal },
    claim: { id, owner, mode, sessions: [owner] },
    claude,
    cwd: project.root,
    env: project.env,
    signal,
    halt: (halt) => halted.abort(halt),
    totals,
    tell: audience.tell,
    enrol,
    denials: new Map(),
    mends: new Set(),
  };
  const follower = followJournal(runner, first, offset, audience.pulse);
  await (mode === 'direct' ? direct(runner) : supervise(runner, sessionToResume(intent) !== undefined)).catch(
    (error: unknown) => runner.halt({ why: 'error', error }),
  );
  await follower.done;
  await leave(runner, signal.reason);
  const m = await follower.catchUp();
  const halt: Halt = m.id === id && isComplete(m) ? { why: 'complete' } : signal.reason;
  return { halt, m, totals, mends: [...runner.mends] };
}

/** Leaves the mission ready for the next run. Every host has ended by now. */
async function leave({ project, claim }: Runner, halt: Halt): Promise<void> {
  const m = await readMission(project);
  // The person may have opened this very session in a terminal.
  for (const session of claim.sessions) if (isOurs(m, claim) || session !== ownerOf(m)) unmark(project.env, session);
  if (!isOurs(m, claim)) return;
  await update(portsOf(project), (now): Event[] => {
    const budget =
      halt.why === 'limit' && !now.conversation.questions.some(({ kind }) => kind === 'budget') && halt.budget;
    const asked: Event[] = budget ? [{ type: 'asked', question: budgetQuestion(budget) }] : [];
    return isOurs(now, claim) ? [...cutShort(now.agents.leases, 'run-stopped'), ...asked] : [];
  });
}
