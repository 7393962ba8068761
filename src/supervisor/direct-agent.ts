import { randomUUID } from 'node:crypto';
import { update } from '../app/mission/transact.ts';
import { portsOf } from '../app/real-ports.ts';
import { readMission } from '../app/store/open.ts';
import { agentType } from '../engine/host/agent-type.ts';
import type { Grant } from '../engine/journal/events.ts';
import { cutShort } from '../engine/mission/schedule/endings.ts';
import { leaseOf } from '../engine/mission/state/agents.ts';
import { requestsIn } from '../engine/run/tally.ts';
import { mark, unmark } from '../io/host/markers.ts';
import { holderText } from '../views/next-line.ts';
import type { HostOutcome } from './host.ts';
import { countRestart, launch, type Runner, record } from './runner.ts';
import { backOff, isPassing } from './waits.ts';

const GO_ON = 'The service failed, and is back. Go on with your brief from where you were.';

export type Assignment = { grant: Grant; brief: string; effort: string; budgetUsd?: number };

/** Runs one agent as a session of its own. Its Stop hook is the handoff gate, which gives the lease back. */
export async function runAgent(runner: Runner, assignment: Assignment): Promise<void> {
  const { project } = runner;
  const { grant } = assignment;
  const session = randomUUID();
  mark(project, session);
  try {
    const outcome = await runToEnd(runner, assignment, session);
    if (!outcome || runner.signal.aborted) return;
    let held = false;
    const m = await update(portsOf(project), (now) => {
      const leases = now.agents.leases.filter(({ id }) => id === grant.id);
      held = leases.length > 0;
      return cutShort(leases, outcome.kind === 'out-of-money' ? 'out-of-money' : 'no-reply');
    });
    if (held && outcome.kind !== 'out-of-money') countRestart(runner, m, `The ${holderText(grant)}: ${outcome.text}`);
  } finally {
    unmark(project.env, session);
  }
}

/** After a transient failure or a usage limit the agent keeps its lease and its conversation, so that no work or side effect is repeated. */
async function runToEnd(
  runner: Runner,
  { grant, brief, effort, budgetUsd }: Assignment,
  session: string,
): Promise<HostOutcome | undefined> {
  const usage = { model: grant.model, requests: 0, tokens: 0 };
  let costUsd = 0;
  let outcome: HostOutcome | undefined;
  await update(portsOf(runner.project), () => [{ type: 'bound', lease: grant.id, agent: session, background: false }]);
  for (let failures = 0; !outcome || isPassing(outcome); ) {
    if (outcome) failures = await backOff(runner, outcome, failures);
    const m = await readMission(runner.project);
    const left = budgetUsd === undefined ? undefined : budgetUsd - costUsd;
    if (runner.signal.aborted || !leaseOf(m, grant.id)) break;
    const resume = outcome !== undefined;
    const job = { session, resume, agent: agentType(grant.role), model: grant.model, effort, budgetUsd: left };
    outcome = await launch(runner, m, { ...job, lease: grant.id, prompt: resume ? GO_ON : brief });
    const { tally } = outcome;
    usage.model = tally.threads.get('')?.model ?? usage.model;
    usage.requests += requestsIn(tally);
    usage.tokens += tally.tokens;
    costUsd += tally.costUsd;
  }
  if (outcome) await record(runner, [{ type: 'used', lease: grant.id, usage }]);
  return outcome;
}
