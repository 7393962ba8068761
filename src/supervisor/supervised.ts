import { randomUUID } from 'node:crypto';
import { resumeMission } from '../app/commands/start.ts';
import { update } from '../app/mission/transact.ts';
import { portsOf } from '../app/real-ports.ts';
import type { Event } from '../engine/journal/events.ts';
import { cutShort } from '../engine/mission/schedule/endings.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import { isOurs, moneyLeft } from '../engine/run/halt.ts';
import type { HostOutcome } from './host.ts';
import { countRestart, launch, ongoing, type Runner, record } from './runner.ts';
import { backOff, isPassing } from './waits.ts';

/** The namespaced name, because a project's own `/enter-mission` would win the bare one. */
export const ENTER = '/mission:enter-mission';

/** Keeps an orchestrator's session going until the run halts. `existing` says that the owner has a session already. */
export async function supervise(runner: Runner, existing: boolean): Promise<void> {
  let resume = existing;
  let failures = 0;
  for (let m = await ongoing(runner); m; m = await ongoing(runner)) {
    const budgetUsd = moneyLeft(m);
    const limit = m.settings.maxCostUsd ?? 0;
    if (budgetUsd !== undefined && budgetUsd <= 0)
      return runner.halt({
        why: 'limit',
        budget: { key: 'maxCostUsd', used: m.spending.spent.costUsd, limit, hard: true },
      });
    const outcome = await orchestrate(runner, m, resume, budgetUsd);
    const after = await ongoing(runner);
    if (!after) return;
    const lost = outcome.kind === 'spoilt' && resume && !outcome.tally.started;
    resume = outcome.kind !== 'spoilt';
    if (!resume) await changeSession(runner);
    if (isPassing(outcome)) failures = await backOff(runner, outcome, failures);
    else if (!lost && (moneyLeft(after) ?? 1) > 0) countRestart(runner, after, outcome.text);
  }
}

async function orchestrate(runner: Runner, m: Mission, resume: boolean, budgetUsd?: number): Promise<HostOutcome> {
  const outcome = await launch(runner, m, {
    session: runner.claim.owner,
    resume,
    prompt: ENTER,
    model: m.settings.models.orchestrator,
    effort: m.settings.effort.orchestrator,
    budgetUsd,
  });
  await record(
    runner,
    [...outcome.tally.threads].map(
      ([lease, { model, requests, tokens }]): Event => ({
        type: 'used',
        lease: lease || undefined,
        usage: { model, requests, tokens },
      }),
    ),
  );
  // Until its leases end, a mission cannot raise the questions that they leave, such as a doubtful side effect.
  await update(portsOf(runner.project), (now) =>
    isOurs(now, runner.claim) ? cutShort(now.agents.leases, 'session-ended') : [],
  );
  return outcome;
}

/** The journal holds all that a new session needs. */
async function changeSession(runner: Runner): Promise<void> {
  const { project, claim } = runner;
  const driver = { owner: randomUUID(), mode: claim.mode };
  runner.tell({ event: 'note', text: 'The session cannot be resumed, so a new one takes over.' });
  claim.sessions.push(driver.owner);
  await resumeMission(project, driver, { renew: false, agentsLive: false });
  claim.owner = driver.owner;
}
