import { orderOf } from '../../engine/plan/order.ts';
import type { FeatureSpec } from '../../engine/plan/plan.ts';
import { grouped } from './ledger.ts';

const MAX_FEATURES = 30;
const MAX_ARROWS = 60;

export type Arrow = { from: string; to: string; label?: string; dashed?: boolean };

/** `beyond` holds the arrows that come from other sheets. */
export type Sheet = { ids: string[]; arrows: Arrow[]; beyond: Arrow[] };

function arrowsOf(features: FeatureSpec[]): Arrow[] {
  const byId = new Map(features.map((feature) => [feature.id, feature]));
  const parents = new Set(features.map(({ parent }) => parent));
  const routeFrom = (from: string, to: string): string =>
    Object.entries(byId.get(from)?.routes ?? {})
      .flatMap(([label, route]) => (route.to.includes(to) ? label : []))
      .join(', ');
  return features.flatMap(({ id, dependencies, parent, onFail }): Arrow[] => {
    // A parent's dependencies hold back its first parts, and reach the parent through them.
    const inherited = dependencies.length || !parent ? [] : (byId.get(parent)?.dependencies ?? []);
    const waits = parents.has(id) ? [] : [...dependencies, ...inherited];
    return [
      ...waits.map((from) => ({ from, to: id, label: routeFrom(from, inherited.length && parent ? parent : id) })),
      ...(parent ? [{ from: id, to: parent, dashed: true }] : []),
      ...(onFail ? [{ from: id, to: onFail, dashed: true, label: 'on failure' }] : []),
    ];
  });
}

/** A parent stands after its parts, and a handler after the feature that calls it. */
function columnsOf(features: FeatureSpec[], into: Map<string, Arrow[]>): Map<string, number> {
  const { stages } = orderOf(features);
  const after = (id: string): number =>
    (into.get(id) ?? []).reduce((last, { from }) => Math.max(last, (stages.get(from) ?? 0) + 1), stages.get(id) ?? 1);
  return new Map(features.map(({ id }) => [id, after(id)]));
}

/**
 * Cuts the graph into sheets that wrap like lines of text. Each is small, so it fits the page, and the layout, which is
 * recursive and worse than linear, costs the same for each feature of any plan.
 */
export function sheetsOf(features: FeatureSpec[], maxColumns: number): Sheet[] {
  const arrows = arrowsOf(features);
  const into = grouped(arrows, ({ to }) => [to]);
  const linked = new Set(arrows.flatMap(({ from, to }) => [from, to]));
  const columns = columnsOf(features, into);
  const columnOf = (id: string): number => columns.get(id) ?? 1;
  const ids = features.map(({ id }) => id);

  const cuts: { ids: Set<string>; first: number; weight: number }[] = [];
  for (const id of ids.filter((each) => linked.has(each)).sort((a, b) => columnOf(a) - columnOf(b))) {
    const last = cuts.at(-1);
    const weight = (last?.weight ?? 0) + (into.get(id) ?? []).filter(({ from }) => last?.ids.has(from)).length;
    if (last && last.ids.size < MAX_FEATURES && weight <= MAX_ARROWS && columnOf(id) - last.first < maxColumns) {
      last.ids.add(id);
      last.weight = weight;
    } else cuts.push({ ids: new Set([id]), first: columnOf(id), weight: 0 });
  }
  const lone = ids.filter((id) => !linked.has(id)).map((id) => new Set([id]));
  return [...cuts.map((cut) => cut.ids), ...lone].map((members) => {
    const incoming = [...members].flatMap((id) => into.get(id) ?? []);
    return {
      ids: [...members],
      arrows: incoming.filter(({ from }) => members.has(from)),
      beyond: incoming.filter(({ from }) => !members.has(from)),
    };
  });
}
