import { EVERY_FOLDER, EVERY_NAME } from './marks.ts';

export interface Folders {
  kind(path: string): 'file' | 'folder' | undefined;
  list(folder: string): { name: string; isFolder: boolean }[];
}

/** A search looks at no more entries than this; the tree audit sees the rest. */
const MAX_ENTRIES = 20_000;
const NEVER_ENTERED = new Set(['.git', 'node_modules']);

export function fits(name: string, pattern: string): boolean {
  const [head = '', ...rest] = pattern.split(EVERY_NAME);
  const tail = rest.pop();
  if (tail === undefined) return name === head;
  if (!name.startsWith(head) || !name.endsWith(tail)) return false;
  let at = head.length;
  for (const piece of rest) {
    at = name.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return at <= name.length - tail.length;
}

/** The existing paths that fit an absolute pattern. As in the shell, hidden names fit a star only if asked for. */
export function existing(pattern: string, disk: Folders, hidden: boolean): string[] {
  const segments = pattern.split('/').slice(1);
  const found: string[] = [];
  const pending = [{ path: '', index: 0 }];
  let seen = 0;
  for (const { path, index } of pending) {
    const segment = segments[index];
    if (segment === undefined) {
      if (disk.kind(path)) found.push(path);
    } else if (segment !== EVERY_FOLDER && !segment.includes(EVERY_NAME)) {
      pending.push({ path: `${path}/${segment}`, index: index + 1 });
    } else if (seen < MAX_ENTRIES) {
      const entries = disk.list(path || '/');
      seen += entries.length + 1;
      if (segment === EVERY_FOLDER) pending.push({ path, index: index + 1 });
      for (const { name, isFolder } of entries) {
        if (name.startsWith('.') && !hidden && !segment.startsWith('.')) continue;
        if (segment !== EVERY_FOLDER) {
          if (fits(name, segment)) pending.push({ path: `${path}/${name}`, index: index + 1 });
        } else if (isFolder && !NEVER_ENTERED.has(name)) pending.push({ path: `${path}/${name}`, index });
      }
    }
  }
  return found;
}
