import { transact, update } from '../app/mission/transact.ts';
import { heartbeatPath, portsOf } from '../app/real-ports.ts';
import { readMission } from '../app/store/open.ts';
import type { Event } from '../engine/journal/events.ts';
import { limitMet } from '../engine/mission/schedule/usage-limit.ts';
import { isActive } from '../engine/mission/state/lifecycle.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import { type Halt, haltOf, isOurs, type RunClaim } from '../engine/run/halt.ts';
import { mendFor } from '../engine/run/permissions.ts';
import type { Denial } from '../engine/run/tally.ts';
import { stampOf } from '../io/files/scratch-file.ts';
import { pluginRoot } from '../io/plugin-root.ts';
import type { Project } from '../io/project.ts';
import { type Hosting, type HostJob, type HostOutcome, runHost } from './host.ts';

const MAX_DENIALS = 20;
const UNCOUNTED = 'Claude Code was killed before it reported its cost, so the recorded cost is too low.';

/** One `mission run`. The first `halt` decides how it ends, and stops every host and check. */
export type Runner = Hosting & {
  project: Project;
  claim: RunClaim;
  halt: (halt: Halt) => void;
  /** The first few permissions that each agent was refused. */
  denials: Map<string, Denial[]>;
  mends: Set<string>;
};

/** Unlike `update`, this also writes to a mission that has ended: the last cost is known only then. */
export async function record({ project, claim }: Runner, events: Event[]): Promise<void> {
  if (events.length) await transact(portsOf(project), (m, commit) => m.id === claim.id && commit(events));
}

/** The mission, unless the run is over. */
export async function ongoing(runner: Runner): Promise<Mission | undefined> {
  const m = await readMission(runner.project);
  const halt = haltOf(m, runner.claim, Date.now());
  if (halt) runner.halt(halt);
  return runner.signal.aborted ? undefined : m;
}

export function countRestart(runner: Runner, m: Mission, cause: string): void {
  const { totals } = runner;
  const limit = m.settings.maxRestarts;
  if (totals.restarts < limit) {
    totals.restarts += 1;
    runner.tell({ event: 'restart', text: `${cause} Restart ${totals.restarts} of ${limit}.` });
    return;
  }
  runner.tell({ event: 'note', text: `${cause} No restart is left.` });
  runner.halt({ why: 'limit', budget: { key: 'maxRestarts', used: totals.restarts, limit, hard: true } });
}

function noteDenial({ denials, mends, tell }: Runner, agent: string, denial: Denial): void {
  const known = denials.get(agent) ?? [];
  if (known.length < MAX_DENIALS) denials.set(agent, [...known, denial]);
  const text = mendFor(denial);
  if (mends.has(text) || mends.size >= MAX_DENIALS) return;
  mends.add(text);
  tell({ event: 'permission', text, tool: denial.tool });
}

/**
 * Launches Claude Code with the plugin. An ending that no later launch could mend halts the run. The cost goes to
 * `lease`; an orchestrator has none, since the host gives one cost for a session and all its agents.
 */
export async function launch(
  runner: Runner,
  m: Mission,
  job: Omit<HostJob, 'hangMinutes'> & { lease?: string },
): Promise<HostOutcome> {
  const writes: Promise<unknown>[] = [];
  const write = (written: Promise<unknown>): void => {
    written.catch(() => {});
    writes.push(written);
  };
  const outcome = await runHost(runner, {
    ...job,
    plugin: pluginRoot(),
    hangMinutes: m.settings.hangMinutes,
    pulse: () => stampOf(heartbeatPath(runner.project)),
    isOver: async () => {
      const now = await readMission(runner.project);
      return job.agent
        ? !now.agents.leases.some(({ agent }) => agent === job.session)
        : now.conversation.paused || !isActive(now);
    },
    onDenial: (denial) => noteDenial(runner, denial.agent ?? job.session, denial),
    // Written as it arises, in case the runner is killed.
    onSpent: (costUsd) => write(record(runner, [{ type: 'used', lease: job.lease, usage: { costUsd } }])),
    onLimit: (limit, lease) =>
      write(update(portsOf(runner.project), (now) => (isOurs(now, runner.claim) ? limitMet(now, limit, lease) : []))),
  });
  await Promise.all(writes);
  if (outcome.kind === 'fatal') runner.halt({ why: 'configuration', problems: [outcome.text] });
  const { threads, result, earlierUsd } = outcome.tally;
  if (threads.size && !result && earlierUsd === undefined) runner.tell({ event: 'note', text: UNCOUNTED });
  return outcome;
}
