import { setTimeout as sleep } from 'node:timers/promises';
import lockfile from 'proper-lockfile';

const STALE_MS = 5000;

/** Runs `action` while holding the lock at `path`. The lock of a process that died is taken over once it is stale. */
export async function withLock<T>(path: string, patienceMs: number, action: () => T | Promise<T>): Promise<T> {
  const release = await acquire(path, Date.now() + patienceMs);
  try {
    return await action();
  } finally {
    await release().catch(() => undefined);
  }
}

async function acquire(path: string, deadline: number): Promise<() => Promise<void>> {
  for (;;) {
    try {
      // A holder that loses its lock finds out when it appends: see `appendEntry`.
      return await lockfile.lock(path, {
        lockfilePath: path,
        realpath: false,
        stale: STALE_MS,
        onCompromised: () => undefined,
      });
    } catch (error) {
      // proper-lockfile's own retries would also wait out a read-only folder or a full disk.
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED' || Date.now() > deadline) throw error;
      await sleep(5 + Math.random() * 20);
    }
  }
}
