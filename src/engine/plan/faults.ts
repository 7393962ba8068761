import { suggestion } from '../document/nearest.ts';
import { quoted } from '../document/parsed.ts';
import type { Path } from '../document/problems.ts';
import { type FeatureSpec, handlersOf, KINDS } from './plan.ts';
import { leavesProject, type Placed } from './unfold.ts';

type Fault = [path: Path, message: string];
type Index = { byId: Map<string, FeatureSpec>; handlers: Set<string>; parents: Set<string | undefined> };

/** Every fault but a cycle. Lazy, since each suggestion scans all the ids. */
export function* faultsOf(features: readonly Placed[]): Generator<string> {
  const specs = features.map(({ spec }) => spec);
  const index: Index = {
    byId: new Map(specs.map((spec) => [spec.id, spec])),
    handlers: handlersOf(specs),
    parents: new Set(specs.map((spec) => spec.parent)),
  };
  // Ids name files, and some file systems ignore case.
  const seen = new Map<string, Placed>();
  for (const feature of features) {
    const { spec, place } = feature;
    const first = seen.get(spec.id.toLowerCase());
    if (first) yield `${place(['id'])}: duplicate id ${quoted(spec.id)}, first at ${first.place([])}. Rename one.`;
    else seen.set(spec.id.toLowerCase(), feature);
    for (const rule of [formFaults, routeFaults, referenceFaults]) {
      for (const [path, message] of rule(spec, index)) yield `${place(path)}: ${message}`;
    }
  }
}

const MAX_ID_LENGTH = 120;
const NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}._-]*$/u;

/** An id stands in a comma-separated `Feature:` line, in file names and as an object's key. */
export function idFault(id: string): string | undefined {
  if (id.length > MAX_ID_LENGTH) return `${quoted(id)} is longer than ${MAX_ID_LENGTH} characters. Shorten it.`;
  if (id in Object.prototype || id === 'unclear') return `${quoted(id)} is a reserved word. Choose another id.`;
  if (id.split('/').every((part) => NAME.test(part) && !part.endsWith('.') && !part.includes('..'))) return undefined;
  return `${quoted(id)} cannot be an id. Use letters and digits, joined by - _ or a dot, such as "cart-total".`;
}

const KEYS_OF_KIND: Record<FeatureSpec['kind'], string[]> = {
  work: ['doneWhen', 'check', 'files', 'refactor', 'loop', 'onFail', 'sideEffect', 'dynamic'],
  decision: ['question', 'routes', 'minConfidence'],
  checkpoint: ['question'],
  group: ['doneWhen', 'check', 'onFail', 'dynamic'],
};

function* formFaults(spec: FeatureSpec, { parents }: Index): Generator<Fault> {
  const badId = idFault(spec.id);
  if (badId) yield [['id'], badId];
  if (spec.description === '') {
    yield KEYS_OF_KIND[spec.kind].includes('question')
      ? [['question'], `missing. Say what this ${spec.kind} asks.`]
      : [['description'], 'missing. Say what is to be done.'];
  }
  for (const key of Object.keys(spec)) {
    const kinds = KINDS.filter((kind) => KEYS_OF_KIND[kind].includes(key));
    if (kinds.length === 0 || kinds.includes(spec.kind)) continue;
    yield [[key], `a ${spec.kind} feature has no ${key}. Remove it, or put it on one with "kind": "${kinds[0]}".`];
  }
  if (spec.loop && spec.sideEffect) {
    yield [['loop'], 'a side effect runs once, so it cannot loop. Put the loop on a feature before it.'];
  }
  if (spec.kind === 'group' && !parents.has(spec.id)) {
    yield [['kind'], 'this group is empty. Give it an "include", or name it as the "parent" of a feature.'];
  }
  for (const [at, glob] of (spec.files ?? []).entries()) {
    if (leavesProject(glob))
      yield [['files', at], `${quoted(glob)} is not a path from the project's root. Make it one.`];
  }
}

// Jev takes 255 labels, and `unclear` is always one.
const MAX_ROUTES = 254;

function* routeFaults(spec: FeatureSpec, { handlers }: Index): Generator<Fault> {
  if (spec.kind !== 'decision') return;
  if (handlers.has(spec.id)) {
    yield [['kind'], 'a decision cannot be an onFail handler. Make the handler a group, with the decision in it.'];
  }
  const labels = Object.keys(spec.routes ?? {});
  if (labels.every((label) => label === 'uncertain')) {
    yield [['routes'], 'a decision needs routes to pick from. Add some: {"label": {"when": "…", "to": "id"}}.'];
  }
  if (labels.length > MAX_ROUTES) yield [['routes'], `a decision has at most ${MAX_ROUTES} routes. Split it.`];
  const seen = new Set<string>();
  for (const label of labels) {
    const typed = label.normalize().toLowerCase();
    const path = ['routes', label];
    if (typed === 'unclear' || (typed === 'uncertain' && label !== typed)) {
      yield [path, 'this route is never taken. The one for an unclear answer is labelled "uncertain".'];
    } else if (label !== label.trim() || !/^\P{Cc}{1,80}$/u.test(label) || label in Object.prototype) {
      yield [path, 'this cannot be a label. Use a few plain words that a person can type.'];
    } else if (seen.has(typed)) yield [path, 'another route has this label, but for its case. Rename one.'];
    seen.add(typed);
  }
}

function* referenceFaults(spec: FeatureSpec, { byId, handlers }: Index): Generator<Fault> {
  function* refer(path: Path, id: string, ifHandler?: string): Generator<Fault> {
    if (!byId.has(id)) {
      yield [path, `no feature has the id ${quoted(id)}. ${suggestion(id, byId.keys(), 'Add it, or remove this.')}`];
    } else if (id === spec.id) yield [path, `${quoted(id)} names itself, which is a cycle. Name another feature.`];
    else if (ifHandler && handlers.has(id)) {
      yield [path, `${quoted(id)} is an onFail handler, which is skipped unless something fails. ${ifHandler}`];
    }
  }
  for (const id of spec.dependencies) yield* refer(['dependencies'], id, 'Depend on the feature that calls it.');
  for (const [label, route] of Object.entries(spec.routes ?? {})) {
    for (const id of route.to) yield* refer(['routes', label, 'to'], id, 'Route to another feature.');
  }
  if (spec.onFail !== undefined) yield* refer(['onFail'], spec.onFail);
  if (spec.parent === undefined) return;
  yield* refer(['parent'], spec.parent);
  const kind = byId.get(spec.parent)?.kind;
  if (kind === 'decision') {
    yield [['parent'], `${quoted(spec.parent)} is a ${kind}, which has no parts. List it under "dependencies".`];
  }
}
