import { statSync } from 'node:fs';
import { readMission } from '../app/open.ts';
import { update } from '../app/transact.ts';
import { type Parsed, refused } from '../engine/document/parsed.ts';
import { cutShort } from '../engine/mission/endings.ts';
import type { Event } from '../engine/mission/events.ts';
import type { Mission } from '../engine/mission/mission.ts';
import { budgetQuestion } from '../engine/mission/questions.ts';
import { type Halt, isOurs } from '../engine/run/halt.ts';
import { oneLine } from '../engine/wording.ts';
import { unmark } from '../io/markers.ts';
import { type Enrol, withRunnerLease } from '../io/runner-lease.ts';
import { flagsEnableSandbox, noteSandbox } from '../io/sandbox.ts';
import { journalPath, type Site } from '../io/site.ts';
import type { Progress, Totals } from '../views/run.ts';
import { direct } from './direct.ts';
import type { Claude } from './host.ts';
import { claimMission, type Intent, intentOf, type RunOrder, sessionToResume } from './intent.ts';
import type { Runner } from './runner.ts';
import { supervise } from './supervised.ts';
import { watch } from './watch.ts';

export type Audience = { tell: (progress: Progress) => void; pulse: (m: Mission) => void };
export type Ran = { halt: Halt; m: Mission; totals: Totals; mends: string[] };
/** `site` is from `siteFor`. `signal`'s reason is a `Halt`. */
export type Setting = { site: Site; claude: Claude; audience: Audience; signal: AbortSignal };

export const noTotals = (): Totals => ({ requests: 0, costUsd: 0, restarts: 0, retries: 0, waitedMs: 0 });

export const busyText = (pid?: number): string =>
  `Another \`mission run\` is working here${pid ? ` (process ${pid})` : ''}. Watch it with \`mission status\`, or stop it with \`mission exit\`.`;

/** Starts or resumes a mission and sees it through. A refusal means that nothing was launched. */
export async function runMission(setting: Setting, order: RunOrder): Promise<Parsed<Ran>> {
  // Asked first so that a bad order leaves no trace, and again under the lease, since a runner may have just ended.
  const early = await intentOf(setting.site, order);
  if (!early.ok) return early;
  const leased = await withRunnerLease(setting.site, async (enrol): Promise<Parsed<Ran>> => {
    const intent = await intentOf(setting.site, order);
    return intent.ok ? { ok: true, value: await drive(setting, order, intent.value, enrol) } : intent;
  });
  return leased.ok ? leased.value : refused([busyText(leased.pid)]);
}

async function drive(
  { site, claude, audience, signal: outer }: Setting,
  order: RunOrder,
  intent: Intent,
  enrol: Enrol,
): Promise<Ran> {
  const totals = noTotals();
  if (intent.kind === 'resume' && intent.m.completedAt)
    return { halt: { why: 'complete' }, m: intent.m, totals, mends: [] };
  const offset = intent.kind === 'resume' ? statSync(journalPath(site.dir)).size : 0;
  const { m: first, notes } = await claimMission(site, intent, order.layer);
  const { id, owner, mode } = first;
  if (flagsEnableSandbox(site, claude.flags)) noteSandbox(site, owner);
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
    site: { ...site, signal },
    claim: { id, owner, mode, sessions: [owner] },
    claude,
    cwd: site.root,
    env: site.env,
    signal,
    halt: (halt) => halted.abort(halt),
    totals,
    tell: audience.tell,
    enrol,
    denials: new Map(),
    mends: new Set(),
  };
  const watcher = watch(runner, first, offset, audience.pulse);
  await (mode === 'direct' ? direct(runner) : supervise(runner, sessionToResume(intent) !== undefined)).catch(
    (error: unknown) => runner.halt({ why: 'error', error }),
  );
  await watcher.done;
  await leave(runner, signal.reason);
  const m = await watcher.catchUp();
  const halt: Halt = m.id === id && m.completedAt ? { why: 'complete' } : signal.reason;
  return { halt, m, totals, mends: [...runner.mends] };
}

/** Leaves the mission ready for the next run. Every host has ended by now. */
async function leave({ site, claim }: Runner, halt: Halt): Promise<void> {
  const m = await readMission(site);
  // The person may have opened this very session in a terminal.
  for (const session of claim.sessions) if (isOurs(m, claim) || session !== m.owner) unmark(site.env, session);
  if (!isOurs(m, claim)) return;
  await update(site, (now): Event[] => {
    const budget = halt.why === 'limit' && !now.questions.some(({ kind }) => kind === 'budget') && halt.budget;
    const asked: Event[] = budget ? [{ type: 'asked', question: budgetQuestion(budget) }] : [];
    return isOurs(now, claim) ? [...cutShort(now.leases, 'the run stopped'), ...asked] : [];
  });
}
