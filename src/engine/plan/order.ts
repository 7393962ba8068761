import type { FeatureSpec } from './plan.ts';

/** Why one feature waits for another. */
export type Link = { from: string; to: string; why: 'dependency' | 'child' | 'parent' | 'handler' };

// A feature's start and end are two moments: a child starts after its parent does, yet ends before it.
type Moment = { waits: Wait[]; frees: Moment[]; unmet: number; stage: number };
type Wait = { on: Moment; link?: Link; takes: number };

const moment = (): Moment => ({ waits: [], frees: [], unmet: 0, stage: 1 });

function momentsOf(features: readonly FeatureSpec[]): Map<string, { start: Moment; end: Moment }> {
  const byId = new Map(features.map(({ id }) => [id, { start: moment(), end: moment() }]));
  const wait = (waiter: Moment | undefined, on: Moment | undefined, link?: Link, takes = 0): void => {
    if (!waiter || !on) return;
    waiter.waits.push({ on, link, takes });
    waiter.unmet++;
    on.frees.push(waiter);
  };
  for (const { id, kind, dependencies, parent, onFail } of features) {
    const { start, end } = byId.get(id) ?? {};
    wait(end, start, undefined, kind === 'group' ? 0 : 1);
    for (const to of dependencies) wait(start, byId.get(to)?.end, { from: id, to, why: 'dependency' });
    if (onFail !== undefined) wait(end, byId.get(onFail)?.end, { from: id, to: onFail, why: 'handler' });
    if (parent === undefined) continue;
    wait(start, byId.get(parent)?.start, { from: id, to: parent, why: 'parent' });
    wait(byId.get(parent)?.end, end, { from: parent, to: id, why: 'child' });
  }
  return byId;
}

/** The earliest stage, from 1, at which each feature can start; and one cycle, if there is any. */
export function orderOf(features: readonly FeatureSpec[]): { stages: Map<string, number>; cycle?: Link[] } {
  const byId = momentsOf(features);
  const moments = [...byId.values()].flatMap(({ start, end }) => [start, end]);
  const reached = moments.filter(({ unmet }) => unmet === 0);
  for (const now of reached) {
    for (const { on, link, takes } of now.waits) {
      if (link?.why !== 'handler') now.stage = Math.max(now.stage, on.stage + takes);
    }
    for (const next of now.frees) if (--next.unmet === 0) reached.push(next);
  }
  const stuck = moments.find(({ unmet }) => unmet > 0);
  return { stages: new Map([...byId].map(([id, { start }]) => [id, start.stage])), cycle: stuck && cycleFrom(stuck) };
}

/** Whatever was never reached waits on something else never reached, so following those waits comes full circle. */
function cycleFrom(stuck: Moment): Link[] {
  const trail: Wait[] = [];
  const visited = new Map<Moment, number>();
  let at = stuck;
  while (!visited.has(at)) {
    visited.set(at, trail.length);
    const wait = at.waits.find(({ on }) => on.unmet > 0) as Wait;
    trail.push(wait);
    at = wait.on;
  }
  return trail.slice(visited.get(at)).flatMap(({ link }) => link ?? []);
}
