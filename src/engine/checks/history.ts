import { createHash } from 'node:crypto';
import type { Run } from '../mission/state/agents.ts';
import { latestCheck } from '../mission/state/checks.ts';
import type { Mission } from '../mission/state/mission.ts';
import { passes } from './check-result.ts';
import type { Judged } from './old-failures.ts';

/** The project's files at one moment: a tree, with some paths as later trees have them. */
export type Point = {
  tree: string;
  layers: { tree: string; paths: string[] }[];
  /** The features whose agent made the step from the point before. None for a change from outside. */
  by: string[];
};

const whole = (tree: string, by: string[] = []): Point => ({ tree, layers: [], by });

export const idOf = ({ tree, layers }: Point): string =>
  layers.length
    ? createHash('sha1')
        .update(JSON.stringify([tree, layers]))
        .digest('hex')
    : tree;

/**
 * The steps from the files on which a check last passed, which come first, to `tree` at the time `until`. The tree of a worker that ran
 * beside others holds their half-written files, so only its own changes are laid over the point before.
 */
export function historyOf(m: Mission, command: string, tree: string, until = Infinity): Point[] {
  const passed = latestCheck(m, command)?.passed;
  if (!passed || passed.at > until) return [];
  const points = [whole(passed.tree)];
  const last = (): Point => points.at(-1) as Point;
  const step = (point: Point): void => {
    if (idOf(point) === idOf(last())) return;
    // A worker may leave a test failing for its validator to mend, so the two count as one step.
    if (point.by.length && `${point.by}` === `${last().by}`) points.pop();
    points.push(point);
  };
  const endOf = ({ to = 0 }: Run): number => to;
  const runs = m.agents.runs
    .filter((run) => endOf(run) >= passed.at && endOf(run) <= until)
    .sort((a, b) => endOf(a) - endOf(b));
  for (const { work, from, features } of runs) {
    if (!work) continue;
    if (work.shared) {
      step({ tree: last().tree, layers: [...last().layers, { tree: work.to, paths: work.paths }], by: features });
      continue;
    }
    if (from >= passed.at) step(whole(work.from));
    step(whole(work.to, features));
  }
  step(whole(tree));
  return points;
}

/** Whether `then` shows the failure that `now` does. Tests that are written first fail for a while, and are not it. */
export function showsFailure(now: Judged, then: Judged): boolean {
  if (passes(then)) return false;
  const wanted = new Set(now.failures?.flatMap(({ name }) => (now.old?.includes(name) ? [] : name)));
  return !wanted.size || !then.failures || then.failures.some(({ name }) => wanted.has(name));
}
