import { passes } from '../../checks/check-result.ts';
import type { Actor } from '../../guard/context.ts';
import type { Event, EventOf, Grant, Usage } from '../../journal/events.ts';
import type { RunOutcome } from '../../journal/run-outcome.ts';
import { union } from '../../union.ts';
import { pathsOf } from '../../workspace/change.ts';
import type { Checks } from './checks.ts';
import { latestCheck, latestChecks } from './checks.ts';
import type { WithFeatures } from './feature.ts';
import { featureOf, featuresOf, ownChecks } from './feature.ts';

/** One agent's right to do one job, from its dispatch until it ends. */
export type Lease = Grant & {
  at: number;
  agent?: string;
  background?: boolean;
  /** The checks that passed when it was granted. */
  passing: string[];
  /** Everyone who could write while it was held. */
  beside: Actor[];
  refusals: number;
  /** The keys of the gaps that it has been sent back for. */
  raised: string[];
  /** Jev has sent it back, which Jev may do once. */
  jevSpent: boolean;
};

/** The lasting record of a lease. */
export type Run = Usage &
  Pick<Grant, 'id' | 'role' | 'job' | 'features' | 'tree' | 'byEngine'> & {
    agent?: string;
    from: number;
    to?: number;
    outcome?: RunOutcome;
    /** Its feature's own check was failing when it began. */
    beganFailing?: true;
    /** No gate saw it end, so what it changed is in no `work`. */
    unaudited?: true;
    /** A usage limit cut it short. */
    limited?: true;
    /** What it changed, between which trees, and whether another agent could write meanwhile. */
    work?: { from: string; to: string; paths: string[]; shared: boolean };
  };

export type Agents = {
  leases: Lease[];
  runs: Run[];
  /** Agents that have ended, whose notification has not reached the orchestrator. */
  awaited: string[];
};

type WithAgents = { agents: Agents };

export const noAgents = (): Agents => ({ leases: [], runs: [], awaited: [] });

export const leaseOf = ({ agents }: WithAgents, id: string): Lease | undefined =>
  agents.leases.find((lease) => lease.id === id);
export const runOf = ({ agents }: WithAgents, id: string | undefined): Run | undefined =>
  id === undefined ? undefined : agents.runs.findLast((run) => run.id === id);
export const writersOf = ({ agents }: WithAgents): Lease[] => agents.leases.filter((lease) => lease.role !== 'adviser');

/** Some worker or validator has been dispatched, so the files may be the mission's doing. */
export const hasBegun = ({ agents }: WithAgents): boolean => agents.runs.some(({ role }) => role !== 'adviser');

/** What the lease's holder may write. A worker is held to its feature's files once another has run beside it. */
export function actorOf(m: WithFeatures, lease: Pick<Lease, 'role' | 'features' | 'beside'>): Actor {
  if (lease.role !== 'worker') return { role: lease.role === 'validator' ? 'validator' : 'other' };
  const shared = lease.beside.some((other) => other.role === 'worker');
  return { role: 'worker', files: shared ? featureOf(m, lease.features[0])?.spec.files : undefined };
}

type Context = WithAgents & WithFeatures & { checks: Checks };

export function evolveAgents(m: Context, event: Event, at: number): void {
  const { agents } = m;
  switch (event.type) {
    case 'leased':
      grant(m, event.grant, at);
      return;
    case 'bound': {
      const [lease, run] = [leaseOf(m, event.lease), runOf(m, event.lease)];
      if (!lease || !run) return;
      lease.agent = run.agent = event.agent;
      lease.background ||= event.background;
      return;
    }
    case 'used':
      addUsage(runOf(m, event.lease), event.usage);
      return;
    case 'cost-shared':
      addUsage(runOf(m, event.lease), event);
      return;
    case 'sent-back': {
      const lease = leaseOf(m, event.lease);
      if (!lease) return;
      lease.refusals += 1;
      lease.raised.push(...(event.raised ?? []));
      lease.jevSpent ||= event.byJev;
      return;
    }
    case 'limited': {
      const run = runOf(m, event.lease);
      if (run) run.limited = true;
      return;
    }
    case 'released':
      release(m, event, at);
      return;
    case 'notified':
      agents.awaited = agents.awaited.filter((agent) => !event.agents.includes(agent));
      return;
    case 'resumed':
    case 'turn-ended':
      agents.awaited = [];
      return;
  }
}

function grant(m: Context, granted: Grant, at: number): void {
  const others = granted.role === 'adviser' ? [] : writersOf(m);
  const passed = latestChecks(m).flatMap(({ result }) => (passes(result) ? [result.command] : []));
  const passing = union(passed, ...others.map((other) => other.passing));
  const lease: Lease = { ...granted, at, passing, beside: [], refusals: 0, raised: [], jevSpent: false };
  for (const other of others) {
    other.beside.push(actorOf(m, { ...lease, beside: [{ role: 'worker' }] }));
    lease.beside.push(actorOf(m, { ...other, beside: [{ role: 'worker' }] }));
  }
  const { id, role, job, features, model, tree, byEngine } = granted;
  const own = role === 'worker' ? featuresOf(m, features).flatMap(ownChecks) : [];
  const beganFailing = own.some((command) => latestCheck(m, command)?.result.outcome === 'fail') || undefined;
  m.agents.leases.push(lease);
  m.agents.runs.push({ id, role, job, features, model, tree, byEngine, beganFailing, from: at });
}

/** The host reports cost as it arises, and the rest as totals. */
function addUsage(run: Run | undefined, { model, tokens, requests, costUsd }: Usage): void {
  if (!run) return;
  run.model = model ?? run.model;
  // A notification gives only the size of the agent's last request.
  run.tokens = Math.max(tokens ?? 0, run.tokens ?? 0) || undefined;
  run.requests = requests ?? run.requests;
  if (costUsd) run.costUsd = (run.costUsd ?? 0) + costUsd;
}

function release(m: WithAgents, { lease: id, outcome, changes, tree }: EventOf<'released'>, at: number): void {
  const [lease, run] = [leaseOf(m, id), runOf(m, id)];
  if (!lease || !run) return;
  m.agents.leases = m.agents.leases.filter((each) => each !== lease);
  run.to = at;
  run.outcome = outcome;
  if (!changes) run.unaudited = true;
  if (tree && changes?.length)
    run.work = { from: lease.tree, to: tree, paths: pathsOf(changes), shared: lease.beside.length > 0 };
  // Only a release by the gate has changes, and only then is the agent's notification still to come.
  if (changes && lease.background && lease.agent && !lease.byEngine) m.agents.awaited.push(lease.agent);
}
