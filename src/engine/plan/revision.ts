import { listed } from '../wording.ts';
import { type FeatureSpec, handlersOf, type Plan, routeTargetsOf } from './plan.ts';

export type Latitude = {
  fixed: boolean;
  /** The features that may gain parts in a fixed plan, besides the dynamic ones. */
  open: ReadonlySet<string>;
};
/** `needsApproval` holds phrases that follow "The new plan would …". */
export type Review = { refusals: string[]; needsApproval: string[] };

export function reviewRevision(current: Plan, next: Plan, state: Latitude): Review {
  if (state.fixed) return { refusals: [...skeletonChanges(current, next, state)], needsApproval: [] };
  return { refusals: [], needsApproval: [...weakenings(current, next)] };
}

const byId = (plan: Plan): Map<string, FeatureSpec> => new Map(plan.features.map((feature) => [feature.id, feature]));

/** The order of keys, and of the entries in a list, means nothing in a plan. */
function canonical(value: unknown): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? '';
  if (Array.isArray(value)) return `[${value.map(canonical).sort()}]`;
  const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
  return `{${entries.map(([key, inner]) => JSON.stringify(key) + canonical(inner)).sort()}}`;
}
const same = (a: unknown, b: unknown): boolean => canonical(a) === canonical(b);

function* skeletonChanges(current: Plan, next: Plan, { open }: Latitude): Generator<string> {
  const fixed = 'A person named this plan, so it is fixed';
  for (const key of ['goal', 'version', 'checks', 'knownFailures', 'general', 'notes', 'setup', 'start'] as const) {
    if (!same(current[key], next[key])) yield `${fixed}: put "${key}" back as it was.`;
  }
  const [before, after] = [byId(current), byId(next)];
  for (const old of current.features) {
    const now = after.get(old.id);
    if (!now) {
      yield `${fixed}: put "${old.id}" back.`;
      continue;
    }
    const keys = Object.keys({ ...old, ...now }) as (keyof FeatureSpec)[];
    const changed = keys.filter((key) => !same(old[key], now[key]));
    if (changed.length > 0) yield `${fixed}: put ${changed.join(', ')} of "${old.id}" back as before.`;
  }
  const handlers = handlersOf(current.features);
  for (const { id, kind, parent, onFail } of next.features) {
    if (before.has(id)) continue;
    const isOpen = parent !== undefined && (before.get(parent)?.dynamic || open.has(parent));
    if (kind !== 'work' || !isOpen) {
      yield `${fixed}: "${id}" can be added only as work whose "parent" is a dynamic or failed feature, or a checkpoint at which they asked for changes.`;
    } else if (onFail !== undefined && before.has(onFail) && !handlers.has(onFail)) {
      yield `${fixed}: remove onFail from "${id}", since it would have "${onFail}" skipped.`;
    }
  }
}

/** The features that may never run: handlers, branches and all that is part of one. */
function skippable({ features }: Plan): Set<string> {
  const roots = [...handlersOf(features), ...features.flatMap(routeTargetsOf)];
  return spread(roots, features, ({ parent }) => (parent === undefined ? [] : [parent]));
}

/** The checkpoints, and the features that cannot start before a person has answered one. */
function guarded({ features }: Plan): Set<string> {
  const roots = features.filter(({ kind }) => kind === 'checkpoint').map(({ id }) => id);
  // A checkpoint's own parts run before it is asked.
  return spread(roots, features, ({ dependencies, parent }) =>
    parent === undefined || roots.includes(parent) ? dependencies : [...dependencies, parent],
  );
}

function spread(roots: string[], features: FeatureSpec[], sources: (feature: FeatureSpec) => string[]): Set<string> {
  const followers = new Map<string, string[]>(features.map(({ id }) => [id, []]));
  for (const feature of features) for (const source of sources(feature)) followers.get(source)?.push(feature.id);
  const reached = new Set(roots);
  for (const id of reached) for (const follower of followers.get(id) ?? []) reached.add(follower);
  return reached;
}

function* weakenings(current: Plan, next: Plan): Generator<string> {
  const checks = new Set(next.checks);
  for (const check of current.checks) {
    if (!checks.has(check)) yield `remove or change the mission-wide check ${JSON.stringify(check)}`;
  }
  for (const key of ['setup', 'start'] as const)
    if (current[key] && !next[key]) yield `remove the ${key} command ${JSON.stringify(current[key])}`;
  const known = new Set(current.knownFailures);
  const excused = next.knownFailures?.filter((name) => !known.has(name)) ?? [];
  if (excused.length) yield `leave these tests failing: ${listed(excused.map((name) => JSON.stringify(name)))}`;
  const after = byId(next);
  const [couldSkip, canSkip] = [skippable(current), skippable(next)];
  const [wasGuarded, isGuarded] = [guarded(current), guarded(next)];
  for (const old of current.features) {
    const { id } = old;
    const now = after.get(id);
    if (!now) {
      yield `drop "${id}"`;
      continue;
    }
    if (now.kind !== old.kind) yield `turn the ${old.kind} "${id}" into another kind (${now.kind})`;
    else if (wasGuarded.has(id) && !isGuarded.has(id)) yield `let "${id}" start without its checkpoint`;
    if (old.sideEffect && !now.sideEffect) yield `remove sideEffect from "${id}", so that it could run twice`;
    if (now.refactor && !old.refactor) yield `call "${id}" a refactor, whose tests need not fail without it`;
    if (canSkip.has(id) && !couldSkip.has(id)) yield `make "${id}" a branch or handler, which may be skipped`;
    for (const key of ['check', 'loop', old.doneWhen === undefined ? 'description' : 'doneWhen'] as const) {
      if (old[key] === undefined || same(old[key], now[key]) || onlyAdds(key, old, now)) continue;
      const outcome = now[key] === undefined ? 'nothing' : JSON.stringify(now[key]);
      yield `change the ${key} of "${id}" from ${JSON.stringify(old[key])} to ${outcome}`;
    }
  }
}

/** What says when a feature is done may grow unasked: its words by more words, and its check by `&& more`. */
function onlyAdds(key: 'check' | 'loop' | 'description' | 'doneWhen', old: FeatureSpec, now: FeatureSpec): boolean {
  if (key === 'loop') return false;
  const [before = '', after = ''] = [old[key], now[key]];
  if (key !== 'check') return after.includes(before.replace(/[.\s]+$/, ''));
  return after.startsWith(`${before} && `) && !/\|\||[;\n]|(?<![&>])&(?!&)/.test(after.slice(before.length));
}
