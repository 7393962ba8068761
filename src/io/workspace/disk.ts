import { readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import type { Disk } from '../../engine/guard/context.ts';
import {
  ignoredIn,
  type RepositoryReader,
  type RunGit,
  repositoryOf,
  uncommittedIn,
} from '../../engine/guard/repositories.ts';
import { posixSpelling } from '../../engine/shell/spelling.ts';
import { runSync } from '../process/spawn.ts';

const MAX_LINKS = 40;
const MAX_PATH = 4096;
const MAX_TEXT_BYTES = 4_000_000;
const LIST_IGNORED = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
const GIT_TIMEOUT_MS = 20_000;

const native = (path: string): string =>
  process.platform === 'win32' ? path.replace(/^\/([a-z])(?:\/|$)/i, '$1:/') : path;

/** A path that is missing, barred or malformed is one that the guarded call can't reach either. */
function reachable<T>(read: () => T): T | undefined {
  try {
    return read();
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

const kind: Disk['kind'] = (path) => {
  const found = stat(path);
  return found && (found.isDirectory() ? 'folder' : 'file');
};

const list: Disk['list'] = (folder) => {
  const entries = reachable(() => readdirSync(native(folder), { withFileTypes: true })) ?? [];
  return entries.map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() }));
};

const text: Disk['text'] = (path) => {
  const found = stat(path);
  return found?.isFile() && found.size <= MAX_TEXT_BYTES
    ? reachable(() => readFileSync(native(path), 'utf8'))
    : undefined;
};

const git: RunGit = (folder, args, input) => {
  const options = { cwd: native(folder), input, timeoutMs: GIT_TIMEOUT_MS };
  const { ok, stdout, stderr, error } = runSync(
    'git',
    ['--no-optional-locks', '-c', 'core.fsmonitor=', ...args],
    options,
  );
  return ok ? { output: stdout } : { problem: stderr.split('\n', 1)[0] || error?.message || 'git failed' };
};

/** Remembers nothing between calls: one process may serve a whole session. */
export function realDisk(root: string): Disk {
  const reader = (): RepositoryReader => ({ root: real(posixSpelling(root)), kind, list, git });
  return {
    real: (path) => real(path),
    kind,
    list,
    ignored: (paths) => ignoredIn(reader(), paths),
    ignoredEntries: (folder, specs) =>
      git(folder, [...LIST_IGNORED, '--', ...specs])
        .output?.split('\0')
        .slice(0, -1),
    text,
    uncommitted: () => uncommittedIn(reader()),
    repositoryOf: (path) => repositoryOf(path, { kind }),
    revParse: (folder, ...args) => git(folder, ['rev-parse', ...args]).output?.trim(),
    ignoresCase() {
      const swapped = root.replace(/[a-z](?=[^a-z]*$)/i, (c) => (c < 'a' ? c.toLowerCase() : c.toUpperCase()));
      const other = swapped === root ? undefined : stat(swapped);
      return other !== undefined && other.ino === stat(root)?.ino;
    },
  };
}
