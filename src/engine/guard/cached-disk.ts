import type { Disk, Uncommitted } from './context.ts';

/** Past this many listed entries in one decision, folders look empty; the tree audit sees what was missed. */
const MAX_LISTED = 100_000;

/** Bounds the searching that one decision does, and asks git for the uncommitted files at most once. */
export function cachedDisk(disk: Disk): Disk {
  let listed = 0;
  let uncommitted: Uncommitted[] | undefined;
  return {
    ...disk,
    list(folder) {
      const entries = listed < MAX_LISTED ? disk.list(folder) : [];
      listed += entries.length + 1;
      return entries;
    },
    uncommitted: () => (uncommitted ??= disk.uncommitted()),
  };
}

/**
 * Starts git once for a command and not once for each path. A trial run takes every path for ignored and notes the
 * questions; only if git then disagrees is the decision made again, with its answers.
 */
export function askingGitOnce<T>(disk: Disk, decide: (disk: Disk) => T): T {
  const asked = new Set<string>();
  const trial = decide({
    ...cachedDisk(disk),
    ignored(paths) {
      for (const path of paths) asked.add(path);
      return paths;
    },
  });
  const ignored = new Set(asked.size > 0 ? disk.ignored([...asked]) : []);
  if (ignored.size === asked.size) return trial;
  return decide({
    ...cachedDisk(disk),
    ignored(paths) {
      const fresh = paths.filter((path) => !asked.has(path));
      return [...paths.filter((path) => ignored.has(path)), ...(fresh.length > 0 ? disk.ignored(fresh) : [])];
    },
  });
}
