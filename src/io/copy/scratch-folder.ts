import { mkdtemp, readdir, realpath, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { entryAt } from '../files/entry.ts';
import { isRunning } from '../host/process.ts';
import { outputOf } from '../process/spawn.ts';

const PREFIX = 'mission-copy-';

/** Never rejects: what stays is tried again by the next process. */
export async function discard(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 2 });
  await remove()
    // Go and Bazel make their folders read-only.
    .catch(() => outputOf('chmod', ['-R', 'u+rwx', folder]).then(remove))
    .catch(() => {});
}

/** A new folder that only its owner can enter. Those that killed processes left beside it are deleted first. */
export async function scratchFolderIn(parent: string): Promise<string> {
  for (const name of (await readdir(parent)).filter((each) => each.startsWith(PREFIX))) {
    const stats = entryAt(join(parent, name));
    const isOurs = stats?.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid);
    const pid = Number.parseInt(name.slice(PREFIX.length), 10);
    if (isOurs && pid > 0 && !isRunning(pid)) await discard(join(parent, name));
  }
  return realpath(await mkdtemp(join(parent, `${PREFIX}${process.pid}-`)));
}
