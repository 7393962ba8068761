import { handlersOf } from '../../plan/plan.ts';
import type { Feature, WithFeatures } from './feature.ts';
import { featureOf, featuresOf, idsOf, isSettled, isSkipped, isWaiting, routeOf } from './feature.ts';

/** Each parent's unsettled children, found in one pass so that asking about every feature stays linear. */
export function openChildren(m: WithFeatures): Map<string, string[]> {
  const children = new Map<string, string[]>();
  for (const feature of m.features)
    if (feature.spec.parent && !isSettled(feature)) add(children, feature.spec.parent, feature);
  return children;
}

function add(edges: Map<string, string[]>, from: string, to: Feature): void {
  const list = edges.get(from);
  if (list) list.push(to.spec.id);
  else edges.set(from, [to.spec.id]);
}

/** The feature and its parents, nearest first. */
export function lineageOf(m: WithFeatures, feature: Feature): Feature[] {
  const lineage = new Set<Feature>();
  for (let each: Feature | undefined = feature; each && !lineage.has(each); each = featureOf(m, each.spec.parent))
    lineage.add(each);
  return [...lineage];
}

/** The feature's own onFail, or else that of the nearest feature around it. */
export function handlerOf(m: WithFeatures, feature: Feature): string | undefined {
  const lineage = lineageOf(m, feature);
  const handler = lineage.find(({ spec }) => spec.onFail)?.spec.onFail;
  return lineage.some(({ spec }) => spec.id === handler) ? undefined : handler;
}

/** The ids that must settle before this feature can start. */
export function blockersOf(m: WithFeatures, feature: Feature, children = openChildren(m)): string[] {
  const needed = lineageOf(m, feature).flatMap((each) => each.spec.dependencies);
  const handler = handlerOf(m, feature);
  if (handler) needed.push(handler);
  const open = featuresOf(m, needed).filter((each) => !isSettled(each));
  return [...idsOf(open), ...(children.get(feature.spec.id) ?? [])];
}

export function readyFeatures(m: WithFeatures): Feature[] {
  const children = openChildren(m);
  return m.features.filter((feature) => isWaiting(feature) && !blockersOf(m, feature, children).length);
}

/** The given ids and all that follows from them through `edgesInto`. */
function reach(m: WithFeatures, from: string[], edgesInto: (feature: Feature) => (string | undefined)[]): Set<string> {
  const edges = new Map<string, string[]>();
  for (const feature of m.features) for (const id of edgesInto(feature)) if (id) add(edges, id, feature);
  const found = new Set(from);
  for (const id of found) for (const next of edges.get(id) ?? []) found.add(next);
  return found;
}

export const familyOf = (m: WithFeatures, id: string): Feature[] =>
  featuresOf(m, [...reach(m, [id], ({ spec }) => [spec.parent])]);

/** The onFail handlers and their parts, which run only when called. */
export function handlerIds(m: WithFeatures): Set<string> {
  return reach(m, [...handlersOf(m.features.map(({ spec }) => spec))], ({ spec }) => [spec.parent]);
}

const targetsOf = ({ spec }: Feature, route?: string): string[] =>
  Object.entries(spec.routes ?? {}).flatMap(([label, { to }]) => (route === undefined || label === route ? to : []));

/** What only the other routes lead to. A feature where branches join, or that another decision may choose, still runs. */
export function branchesNotTaken(m: WithFeatures, decision: Feature, route: string): string[] {
  const after = (ids: string[]): Set<string> => reach(m, ids, ({ spec }) => [...spec.dependencies, spec.parent]);
  const targets = new Set(targetsOf(decision));
  const taken = after(targetsOf(decision, route));
  const followers = m.features.filter(({ spec }) => spec.dependencies.includes(decision.spec.id));
  const onEveryRoute = after(idsOf(followers).filter((id) => !targets.has(id)));
  const dropped = new Set(
    [...after([...targets])].filter((id) => !taken.has(id) && (targets.has(id) || !onEveryRoute.has(id))),
  );
  const rivals = m.features.filter((other) => other !== decision && !isSkipped(other) && !dropped.has(other.spec.id));
  const claimed = after(rivals.flatMap((other) => targetsOf(other, routeOf(other))).filter((id) => dropped.has(id)));
  const families = reach(
    m,
    [...dropped].filter((id) => !claimed.has(id)),
    ({ spec }) => [spec.parent],
  );
  return idsOf(featuresOf(m, [...families]).filter(isWaiting));
}
