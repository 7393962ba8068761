import type { CheckResult } from '../../checks/check-result.ts';
import type { Issue } from '../../gate/replies.ts';
import type { Actor } from '../../guard/context.ts';
import type { Escalation, Opinion } from '../../jev/receipt.ts';
import type { Driver, EventOf, Failure, Grant, Question, Reported, Usage } from '../../journal/events.ts';
import type { FeatureSpec, Plan } from '../../plan/plan.ts';
import type { Pinned, SettingsLayer } from '../../settings/settings.ts';

export type Status = 'pending' | 'in-progress' | 'implemented' | 'completed' | 'failed' | 'skipped';
export type Phase = 'orchestrator' | 'worker' | 'validator' | 'complete';

export type Feature = {
  spec: FeatureSpec;
  status: Status;
  /** `standby` is an onFail handler that nothing has called. */
  skipped?: 'branch' | 'person' | 'standby';
  assignee?: string;
  handoffs: Omit<EventOf<'handed-off'>, 'type' | 'feature'>[];
  files: string[];
  /** The lines that its workers changed, by `./path`. */
  lines?: Record<string, { added: number; removed: number }>;
  /** Its files in which a later change may have undone its work. */
  undone?: string[];
  attempts: number;
  /** Failures since a person last let the mission go on. */
  rounds: number;
  iterations: number;
  /** Why the last attempt did not finish it. */
  findings?: string;
  /** The issues that a worker was sent to fix. */
  toFix?: Issue[];
  advice?: string;
  /** Checks besides its own that must pass before it is complete. */
  owed: string[];
  /** Checks that failed beside other workers, to be judged when the last one returns. */
  deferred: string[];
  alone?: boolean;
  /** Its worker is blocked by a test, which only a validator may mend. */
  testsAsked?: boolean;
  failures: Failure[];
  look?: Escalation;
  looked?: boolean;
  /** A question that must be answered before it goes on; asked once nothing else can run. */
  hold?: Question;
  /** Its worker started, so its side effect may have happened. */
  fired?: boolean;
  route?: string;
  completedAt?: number;
};

export type Lease = Grant & {
  at: number;
  agent?: string;
  background?: boolean;
  /** The checks that passed when it was granted. */
  passing: string[];
  /** Everyone who could write while it was held. */
  beside: Actor[];
  refusals: number;
  jevSpent: boolean;
};

export type Run = Usage &
  Pick<Grant, 'id' | 'role' | 'job' | 'features'> & {
    agent?: string;
    from: number;
    to?: number;
    how?: string;
    limited?: true;
  };

export type CheckRecord = { result: CheckResult; tree: string; everFailed: boolean };

/** What has been used since a person last let the mission go on. */
export type Spent = { since: number; steps: number; blocks: number; jevCalls: number; costUsd: number };

export type Mission = Driver & {
  id: string;
  task: string;
  /** The pictures that the person pasted, as paths in the project. */
  images: string[];
  active: boolean;
  startedAt: number;
  resumedAt: number;
  endedAt?: number;
  completedAt?: number;
  settings: Pinned;
  /** The layer from its plan file and command line. */
  own: SettingsLayer;
  plan?: Omit<Plan, 'features'>;
  /** Set when a person named the plan, which fixes its skeleton. */
  planFile?: string;
  proposal?: Omit<EventOf<'proposed'>, 'type'>;
  features: Feature[];
  leases: Lease[];
  runs: Run[];
  phases: { phase: Phase; at: number }[];
  /** Agents that have ended, whose notification has not arrived. */
  awaited: string[];
  /** The git branch that the work is on. */
  branch?: string;
  /** The latest tree seen. */
  tree: string;
  /** Every change up to this tree is accounted for. */
  base: string;
  /** Changes since `base` that a handoff or a check accounts for: `./path` to blob. */
  excused: Record<string, string | null>;
  passTree?: string;
  /** Paths changed by no accepted handoff, and those of them that no validator has passed. */
  outside: string[];
  unseen: string[];
  madeByChecks: string[];
  /** The paths, and patterns of paths, that the checks are known to write. */
  outputs: string[];
  /** Keyed by `$ command`, so that no command can name a property of Object. */
  checks: Record<string, CheckRecord>;
  reports: Reported[];
  flags: { feature?: string; text: string }[];
  /** The latest flag that the person must see at once. */
  alert?: string;
  /** The account's usage limit, which holds while `until` is ahead. */
  limit?: { name: string; until: number };
  advice?: string;
  questions: Question[];
  /** The question that the last pause showed. Words in the conversation can answer no other. */
  shown?: Question;
  askedAt?: number;
  /** `open` marks words that left their question open. */
  answers: { question: Question; text: string; open?: boolean }[];
  /** Such words have come since the orchestrator's last turn. */
  unheard?: boolean;
  /** A person has typed since the last dispatch: in this turn, or in one that ended to wait for an agent. */
  spoke: false | 'now' | 'earlier';
  paused: boolean;
  /** Stops refused since the last progress, and those running that Jev called stuck. */
  stalls: number;
  stuckStops: number;
  /** The tree on which Jev's word alone last refused a stop. */
  doubtedTree?: string;
  /** The host's tasks whose completion was refused, which happens once each. */
  refusedTasks: string[];
  lastRefusal?: string;
  /** The feature that Jev last saw being worked on. It goes first among those that are ready. */
  focus?: string;
  lastGate?: { gate: string; rule: string; action: string };
  jev: { calls: number; last?: Opinion; halted?: string; troubles: number };
  spent: Spent;
  costUsd: number;
};

const indexes = new WeakMap<Feature[], Map<string, Feature>>();

export function featureOf(m: Mission, id: string | undefined): Feature | undefined {
  let index = indexes.get(m.features);
  if (!index) {
    index = new Map(m.features.map((feature) => [feature.spec.id, feature]));
    indexes.set(m.features, index);
  }
  return id === undefined ? undefined : index.get(id);
}

export const featuresOf = (m: Mission, ids: string[]): Feature[] => ids.flatMap((id) => featureOf(m, id) ?? []);
export const idsOf = (features: Feature[]): string[] => features.map((feature) => feature.spec.id);
export const isSettled = (feature: Feature): boolean => feature.status === 'completed' || feature.status === 'skipped';
export const leaseOf = (m: Mission, id: string): Lease | undefined => m.leases.find((lease) => lease.id === id);
export const writersOf = (m: Mission): Lease[] => m.leases.filter((lease) => lease.role !== 'adviser');
export const checkOf = (m: Mission, command: string): CheckRecord | undefined => m.checks[`$ ${command}`];
export const roundOf = (m: Mission): number => Math.max(1, m.reports.length + (m.completedAt ? 0 : 1));
export const union = (...lists: string[][]): string[] => [...new Set(lists.flat())];

export function planOf(m: Mission): Plan | undefined {
  return m.plan && { ...m.plan, features: m.features.map((feature) => feature.spec) };
}

export function phaseOf(m: Mission): Phase {
  if (m.completedAt) return 'complete';
  const roles = m.leases.map((lease) => lease.role);
  return roles.includes('worker') ? 'worker' : roles.includes('validator') ? 'validator' : 'orchestrator';
}

/** What the lease's holder may write. A worker is held to its feature's files once another has run beside it. */
export function actorOf(m: Mission, lease: Pick<Lease, 'role' | 'features' | 'beside'>): Actor {
  if (lease.role !== 'worker') return { role: lease.role === 'validator' ? 'validator' : 'other' };
  const shared = lease.beside.some((other) => other.role === 'worker');
  return { role: 'worker', files: shared ? featureOf(m, lease.features[0])?.spec.files : undefined };
}
