import type { RawPath } from '../git/git.ts';

/** The paths of an index, to be ticked off as they are found on disk. */
export type IndexedPaths = {
  /** False if the index has no such path. */
  tick(path: RawPath): boolean;
  unticked(): RawPath[];
  ticked(): RawPath[];
};

function positionIn(sorted: RawPath[], path: RawPath): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? '') < path) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Listings come mostly in the index's own order, which makes this several times quicker than a `Set`. */
export function indexedPaths(sorted: RawPath[]): IndexedPaths {
  const ticks = new Uint8Array(sorted.length);
  let next = 0;
  return {
    tick(path) {
      if (sorted[next] !== path) next = positionIn(sorted, path);
      if (sorted[next] !== path) return false;
      ticks[next++] = 1;
      return true;
    },
    unticked: () => sorted.filter((_, at) => !ticks[at]),
    ticked: () => sorted.filter((_, at) => ticks[at]),
  };
}
