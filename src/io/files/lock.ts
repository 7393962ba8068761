import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import { entryAt } from './entry.ts';

const STALE_MS = 5000;
const REFRESH_MS = 1000;

type Release = () => Promise<void>;

/** Runs `action` while holding the lock at `path`. The lock of a process that died is taken over once it is stale. */
export async function withLock<T>(path: string, timeoutMs: number, action: () => T | Promise<T>): Promise<T> {
  const release = await acquire(path, Date.now() + timeoutMs);
  try {
    return await action();
  } finally {
    await release();
  }
}

async function acquire(path: string, deadline: number): Promise<Release> {
  for (;;) {
    const release = await (isAbandoned(path) ? takeOver(path) : tryLock(path));
    if (release) return release;
    if (Date.now() > deadline) throw new Error(`Another process holds ${path}. Try again in a moment.`);
    await sleep(5 + Math.random() * 20);
  }
}

/** A time far ahead comes from a clock that was set back, and would never grow stale. A clone can ship a file or a link. */
function isAbandoned(path: string): boolean {
  const entry = entryAt(path);
  return !!entry && (!entry.isDirectory() || Math.abs(Date.now() - entry.mtimeMs) > STALE_MS);
}

const clear = (path: string): void => fs.rmSync(path, { recursive: true, force: true });

/** One waiter at a time. In proper-lockfile's own takeover, a second waiter can remove the lock that the first just made. */
async function takeOver(path: string): Promise<Release | undefined> {
  const turn = `${path}.takeover`;
  if (isAbandoned(turn)) clear(turn);
  const release = await tryLock(turn);
  if (!release) return undefined;
  try {
    if (isAbandoned(path)) clear(path);
    return await tryLock(path);
  } finally {
    await release();
  }
}

async function tryLock(path: string): Promise<Release | undefined> {
  try {
    const release = await lockfile.lock(path, {
      lockfilePath: path,
      realpath: false,
      stale: Infinity,
      update: REFRESH_MS,
      fs: sparingOthers(path),
      // A holder that loses its lock finds out when it appends: see `appendEntry`.
      onCompromised: () => undefined,
    });
    return () => release().catch(() => undefined);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    // Windows answers EPERM while the last holder's folder is still being deleted.
    if (code === 'ELOCKED' || (code === 'EPERM' && process.platform === 'win32')) return undefined;
    throw error;
  }
}

/** A holder that stalled and was taken over must not remove its successor's lock, which bears another time. */
function sparingOthers(path: string): object {
  let ours: number | undefined;
  return {
    ...fs,
    utimes: (_: string, atime: Date, mtime: Date, done: fs.NoParamCallback) =>
      fs.utimes(path, atime, mtime, (error) => {
        ours = entryAt(path)?.mtimeMs;
        done(error);
      }),
    rmdir: (_: string, done: fs.NoParamCallback) =>
      entryAt(path)?.mtimeMs === ours ? fs.rmdir(path, done) : done(null),
  };
}
