import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { withLock } from './lock.ts';
import { ownFolder } from './own-folder.ts';
import { killSurvivors, type Member, stillLiving } from './process-family.ts';
import { processTable } from './process-tree.ts';
import { straysOf } from './runner-strays.ts';
import { readScratch, writeScratch } from './scratch-file.ts';
import type { Site } from './site.ts';

/** Long enough for the lock of a runner that has just died to go stale. */
const PATIENCE_MS = 8000;

/** Kept outside the project, since a cloned repository must not be able to name processes to kill. */
type Register = { runner: Member[]; hosts: Record<string, Member[]> };

const registerPath = (site: Site): string => join(site.store, 'runner.json');

/** Records a host's processes, for the next runner to end if this one is killed. */
export type Enrol = (mark: string, family: Member[]) => void;

export async function livingRunner(site: Site): Promise<number | undefined> {
  const runner = readScratch<Register>(registerPath(site))?.runner;
  return runner && stillLiving(runner, await processTable())[0]?.pid;
}

/** Runs `action` as the project's one runner, or says who has the lease. */
export async function withRunnerLease<T>(
  site: Site,
  action: (enrol: Enrol) => Promise<T>,
): Promise<{ ok: true; value: T } | { ok: false; pid?: number }> {
  // A suspended runner lets its lock go stale, yet is not dead.
  const pid = await livingRunner(site);
  if (pid) return { ok: false, pid };
  const path = registerPath(site);
  const lock = join(ownFolder(site), 'runner.lock');
  let held = false;
  try {
    return await withLock(lock, PATIENCE_MS, async () => {
      held = true;
      const left = readScratch<Register>(path)?.hosts ?? {};
      await killSurvivors([...Object.values(left).flat(), ...(await straysOf(Object.keys(left)))]);
      const runner = (await processTable()).filter((row) => row.pid === process.pid);
      const hosts: Register['hosts'] = {};
      writeScratch(path, { runner, hosts });
      try {
        const value = await action((mark, family) => {
          if (family.length) hosts[mark] = family;
          else delete hosts[mark];
          writeScratch(path, { runner, hosts });
        });
        return { ok: true, value };
      } finally {
        rmSync(path, { force: true });
      }
    });
  } catch (error) {
    if (held || !existsSync(lock)) throw error;
    return { ok: false, pid: await livingRunner(site) };
  }
}
