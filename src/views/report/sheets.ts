import type { FeatureSpec } from '../../engine/plan/plan.ts';
import { grouped } from './ledger.ts';

const MAX_FEATURES = 36;
const MAX_ARROWS = 60;

export type Arrow = { from: string; to: string; label?: string; dashed?: boolean };

/** `beyond` holds the arrows that come from other sheets. */
export type Sheet = { ids: string[]; arrows: Arrow[]; beyond: Arrow[] };

function arrowsOf(features: FeatureSpec[]): Arrow[] {
  const byId = new Map(features.map((feature) => [feature.id, feature]));
  // What a parent waits for is drawn into its first parts, and reaches the parent through them.
  const entered = new Set(features.flatMap(({ parent, dependencies }) => (dependencies.length ? [] : (parent ?? []))));
  const routeFrom = (from: string, to: string): string =>
    Object.entries(byId.get(from)?.routes ?? {})
      .flatMap(([label, route]) => (route.to.includes(to) ? label : []))
      .join(', ');
  function waitsOf(feature: FeatureSpec): Arrow[] {
    const lineage = new Set([feature]);
    for (const { id, dependencies, parent } of lineage) {
      if (dependencies.length)
        return dependencies.map((from) => ({ from, to: feature.id, label: routeFrom(from, id) }));
      lineage.add(byId.get(parent ?? id) ?? feature);
    }
    return [];
  }
  return features.flatMap((feature): Arrow[] => {
    const { id, parent, onFail } = feature;
    return [
      ...(entered.has(id) ? [] : waitsOf(feature)),
      ...(parent ? [{ from: id, to: parent, dashed: true }] : []),
      ...(onFail ? [{ from: id, to: onFail, dashed: true, label: 'on failure' }] : []),
    ];
  });
}

/** The length of the longest run of arrows into each feature. */
function columnsOf(ids: string[], arrows: Arrow[], into: Map<string, Arrow[]>): Map<string, number> {
  const outOf = grouped(arrows, ({ from }) => [from]);
  const unmet = new Map(ids.map((id) => [id, into.get(id)?.length ?? 0]));
  const columns = new Map<string, number>();
  const reached = ids.filter((id) => !unmet.get(id));
  for (const id of reached)
    for (const { to } of outOf.get(id) ?? []) {
      columns.set(to, Math.max(columns.get(to) ?? 0, (columns.get(id) ?? 0) + 1));
      unmet.set(to, (unmet.get(to) ?? 0) - 1);
      if (!unmet.get(to)) reached.push(to);
    }
  return columns;
}

/**
 * Cuts the graph into sheets that wrap like lines of text. Each is small, so it fits the page, and the layout, which is
 * recursive and worse than linear, costs the same for each feature of any plan.
 */
export function sheetsOf(features: FeatureSpec[], maxColumns: number): Sheet[] {
  const arrows = arrowsOf(features);
  const into = grouped(arrows, ({ to }) => [to]);
  const linked = new Set(arrows.flatMap(({ from, to }) => [from, to]));
  const ids = features.map(({ id }) => id);
  const columns = columnsOf(ids, arrows, into);
  const columnOf = (id: string): number => columns.get(id) ?? 0;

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
