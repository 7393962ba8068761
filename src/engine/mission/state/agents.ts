import type { Event, EventOf, Grant } from '../../journal/events.ts';
import type { Change } from '../../workspace/change.ts';
import { actorOf, featuresOf, type Lease, leaseOf, type Mission, union, writersOf } from './mission.ts';

export function excuse(m: Mission, changes: Change[]): void {
  for (const { path, blob } of changes) m.excused[`./${path}`] = blob;
}

export function evolveLeases(m: Mission, event: Event, at: number): void {
  switch (event.type) {
    case 'leased':
      grant(m, event.grant, at);
      return;
    case 'bound':
      bind(m, event);
      return;
    case 'used': {
      const run = m.runs.findLast(({ id }) => id === event.lease);
      const { costUsd } = event.usage;
      if (run) Object.assign(run, event.usage, costUsd && { costUsd: (run.costUsd ?? 0) + costUsd });
      m.costUsd += event.usage.costUsd ?? 0;
      m.spent.costUsd += event.usage.costUsd ?? 0;
      return;
    }
    case 'sent-back': {
      const lease = leaseOf(m, event.lease);
      if (!lease) return;
      m.lastRefusal = event.reason;
      lease.refusals += 1;
      lease.jevSpent ||= event.byJev;
      return;
    }
    case 'released':
      release(m, event, at);
      return;
    case 'notified':
      m.awaited = m.awaited.filter((agent) => !event.agents.includes(agent));
      return;
  }
}

function grant(m: Mission, granted: Grant, at: number): void {
  const others = granted.role === 'adviser' ? [] : writersOf(m);
  const passed = Object.values(m.checks).flatMap(({ result }) => (result.outcome === 'pass' ? [result.command] : []));
  const passing = union(passed, ...others.map((other) => other.passing));
  const lease: Lease = { ...granted, at, passing, beside: [], refusals: 0, jevSpent: false };
  for (const other of others) {
    other.beside.push(actorOf(m, { ...lease, beside: [{ role: 'worker' }] }));
    lease.beside.push(actorOf(m, { ...other, beside: [{ role: 'worker' }] }));
  }
  const { id, role, job, features, model } = granted;
  m.leases.push(lease);
  m.runs.push({ id, role, job, features, model, from: at });
  m.spent.steps += 1;
  Object.assign(m, { spoke: false, paused: false, lastRefusal: undefined });
  if (role !== 'worker') return;
  for (const feature of featuresOf(m, features))
    Object.assign(feature, { status: 'in-progress', attempts: feature.attempts + 1, look: undefined });
}

function bind(m: Mission, { lease: id, agent, background }: EventOf<'bound'>): void {
  const lease = leaseOf(m, id);
  const run = m.runs.findLast((each) => each.id === id);
  if (!lease || !run) return;
  lease.agent = run.agent = agent;
  lease.background ||= background;
  if (lease.role !== 'worker') return;
  for (const feature of featuresOf(m, lease.features)) Object.assign(feature, { assignee: agent, fired: true });
}

function release(m: Mission, { lease: id, how, changes }: EventOf<'released'>, at: number): void {
  const lease = leaseOf(m, id);
  const run = m.runs.findLast((each) => each.id === id);
  if (!lease || !run) return;
  m.leases = m.leases.filter((each) => each !== lease);
  Object.assign(run, { to: at, how });
  // Only a release by the gate has changes, and only then is the agent's notification still to come.
  if (changes && lease.background && lease.agent) m.awaited.push(lease.agent);
  excuse(m, changes ?? []);
  if (lease.role !== 'worker') return;
  const paths = (changes ?? []).map((change) => change.path);
  for (const feature of featuresOf(m, lease.features)) {
    feature.files = union(feature.files, paths);
    if (feature.status === 'in-progress') feature.status = feature.findings ? 'failed' : 'pending';
  }
}
