import type { Issue } from '../../gate/replies.ts';
import type { EventOf, Failure } from '../../journal/events.ts';
import type { FeatureSpec } from '../../plan/plan.ts';
import type { FeatureProof } from '../../proof/feature-proof.ts';
import { union } from '../../union.ts';

/** What comes before a waiting feature's next worker. */
export type Need =
  /** A validator mends the test that blocked its last worker. */
  | 'tests'
  /** It keeps failing the same way: an adviser finds the cause, the orchestrator splits it, or the person says to go on. */
  | 'diagnosis'
  | 'replan'
  | 'approval'
  /** It is a decision that Jev could not make, so the person does. */
  | 'route';

/** docs/architecture.md has the diagram. */
export type FeatureState =
  | { kind: 'waiting'; failed: boolean; needs: Need[] }
  /** `needs` are those that its worker was dispatched ahead of. They stand if it ends with no handoff. */
  | { kind: 'building'; needs: Need[] }
  /** Handed off while these checks failed beside other workers. They run again when the last one returns. */
  | { kind: 'deferred'; checks: string[] }
  | { kind: 'implemented' }
  | { kind: 'completed'; route?: string }
  /** `standby` is an onFail handler that nothing has called. */
  | { kind: 'skipped'; why: 'branch' | 'person' | 'standby' };

/** Why the last attempt did not finish a feature, or why it is needed again. `text` goes into the next brief. */
export type Setback = { cause: 'failure' | 'regression' | 'unfinished' | 'iteration' | 'called'; text: string };

export type Feature = {
  spec: FeatureSpec;
  state: FeatureState;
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
  setback?: Setback;
  /** The issues that a worker was sent to fix. */
  toFix?: Issue[];
  advice?: string;
  /** Checks besides its own that must pass before it is complete. */
  extraChecks: string[];
  /** Its workers run beside no other. */
  alone?: boolean;
  failures: Failure[];
  /** Its present run of failures has been escalated, so the next escalation is to the person. */
  escalated?: boolean;
  /** Its worker started, so its side effect may have happened. */
  started?: boolean;
  proof?: FeatureProof;
  completedAt?: number;
};

export type WithFeatures = { features: Feature[] };

/** The state as features.json and the person see it. */
export type Status = 'pending' | 'in-progress' | 'implemented' | 'completed' | 'failed' | 'skipped';

export function statusOf({ state }: Feature): Status {
  if (state.kind === 'waiting') return state.failed ? 'failed' : 'pending';
  return state.kind === 'building' ? 'in-progress' : state.kind === 'deferred' ? 'implemented' : state.kind;
}

export const isWaiting = ({ state }: Feature): boolean => state.kind === 'waiting';
export const isFailed = ({ state }: Feature): boolean => state.kind === 'waiting' && state.failed;
export const isImplemented = ({ state }: Feature): boolean => state.kind === 'implemented' || state.kind === 'deferred';
export const isCompleted = ({ state }: Feature): boolean => state.kind === 'completed';
export const isSkipped = ({ state }: Feature): boolean => state.kind === 'skipped';
export const isLeftOut = ({ state }: Feature): boolean => state.kind === 'skipped' && state.why === 'person';
export const isSettled = (feature: Feature): boolean => isCompleted(feature) || isSkipped(feature);
export const needs = ({ state }: Feature, need: Need): boolean =>
  state.kind === 'waiting' && state.needs.includes(need);
export const routeOf = ({ state }: Feature): string | undefined =>
  state.kind === 'completed' ? state.route : undefined;
export const deferredChecks = ({ state }: Feature): string[] => (state.kind === 'deferred' ? state.checks : []);

export const ownChecks = ({ spec }: Feature): string[] =>
  [spec.check, spec.loop?.until].filter((command) => command !== undefined);

/** All that must pass before it is complete. */
export const allChecks = (feature: Feature): string[] => union(ownChecks(feature), feature.extraChecks);

const indexes = new WeakMap<Feature[], Map<string, Feature>>();

export function featureOf({ features }: WithFeatures, id: string | undefined): Feature | undefined {
  let index = indexes.get(features);
  if (!index) {
    index = new Map(features.map((feature) => [feature.spec.id, feature]));
    indexes.set(features, index);
  }
  return id === undefined ? undefined : index.get(id);
}

export const featuresOf = (m: WithFeatures, ids: string[]): Feature[] => ids.flatMap((id) => featureOf(m, id) ?? []);
export const idsOf = (features: Feature[]): string[] => features.map((feature) => feature.spec.id);

export const inCompletionOrder = (features: Feature[]): Feature[] =>
  features.toSorted((a, b) => (a.completedAt ?? 0) - (b.completedAt ?? 0));
