import { readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import type { Disk } from '../engine/guard/place.ts';
import { posixSpelling } from '../engine/shell/spelling.ts';

const MAX_LINKS = 40;
const MAX_PATH = 4096;
const GIT_TIMEOUT_MS = 5000;

const native = (path: string): string =>
  process.platform === 'win32' ? path.replace(/^\/([a-z])(?:\/|$)/i, '$1:/') : path;

/** A path that is missing, barred or malformed is one that the guarded call can't reach either. */
function reachable<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (error instanceof Error && 'code' in error) return undefined;
    throw error;
  }
}

const stat = (path: string) => reachable(() => statSync(native(path), { throwIfNoEntry: false }));

function real(path: string, links = { left: MAX_LINKS }): string {
  if (path.length > MAX_PATH) return posix.normalize(path);
  const whole = stat(path) && reachable(() => realpathSync.native(native(path)));
  if (whole) return posixSpelling(whole);
  const folder = posix.dirname(path);
  if (folder === path) return path;
  const parent = real(folder, links);
  const name = posix.basename(path);
  const entry = posix.join(parent, name);
  if (!stat(parent)) return entry;
  const target = links.left > 0 && reachable(() => posixSpelling(readlinkSync(native(entry))));
  if (!target) return entry;
  links.left--;
  return real(target.startsWith('/') ? target : `${parent}/${target}`, links);
}

/** Outside a repository, or without git, there is no output: nothing is ignored and nothing is uncommitted. */
function gitPaths(root: string, args: string[], input?: string): string[] {
  // Loaded here because most hook calls never start git, and the module adds to every start-up.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { stdout } = spawnSync('git', ['--no-optional-locks', ...args], {
    cwd: native(root),
    input,
    encoding: 'utf8',
    timeout: GIT_TIMEOUT_MS,
    maxBuffer: Number.POSITIVE_INFINITY,
    windowsHide: true,
  });
  return (stdout ?? '').split('\0').filter(Boolean);
}

/** Remembers nothing between calls: one process may serve a whole session. */
export function realDisk(root: string): Disk {
  return {
    real: (path) => real(path),
    kind(path) {
      const found = stat(path);
      return found && (found.isDirectory() ? 'folder' : 'file');
    },
    list(folder) {
      const entries = reachable(() => readdirSync(native(folder), { withFileTypes: true })) ?? [];
      return entries.map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() }));
    },
    ignored(paths) {
      // The leading `./` keeps a name that starts with a colon from being read as pathspec magic.
      const input = paths.map((path) => `./${path}\0`).join('');
      return gitPaths(root, ['check-ignore', '-z', '--stdin'], input).map((path) => path.slice(2));
    },
    uncommitted() {
      const diff = ['diff', '--name-only', '--no-renames', '--relative', '-z'];
      return [...new Set([...gitPaths(root, diff), ...gitPaths(root, [...diff, '--cached'])])];
    },
    ignoresCase() {
      const swapped = root.replace(/[a-z](?=[^a-z]*$)/i, (c) => (c < 'a' ? c.toLowerCase() : c.toUpperCase()));
      const other = swapped === root ? undefined : stat(swapped);
      return other !== undefined && other.ino === stat(root)?.ino;
    },
  };
}
