import { posix } from 'node:path';

const partsOf = (path: string): string[] => path.toLowerCase().match(/[\p{L}\p{N}]+(?=.*\.)/gu) ?? [];

/** At most `max` of the paths: those that share the most folders, and the most of a name, with one of `targets`. */
export function nearest(paths: string[], targets: string[], max: number): string[] {
  if (paths.length <= max) return paths;
  const foldersOf = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
  const folders = new Set(targets.flatMap(foldersOf));
  const names = new Set(targets.flatMap((path) => partsOf(posix.basename(path))));
  const closeness = (path: string): number => {
    const around = foldersOf(path);
    const shared = around.filter((folder) => folders.has(folder)).length;
    const isNamesake = partsOf(posix.basename(path)).some((part) => names.has(part));
    return 2 * shared - around.length / 2 + (isNamesake ? 8 : 0);
  };
  return paths
    .map((path) => ({ path, closeness: closeness(path) }))
    .sort((a, b) => b.closeness - a.closeness)
    .slice(0, max)
    .map(({ path }) => path);
}
