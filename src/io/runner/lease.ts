import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Member, stillLiving } from '../../engine/host/process-family.ts';
import { withLock } from '../files/lock.ts';
import { readScratch, writeScratch } from '../files/scratch-file.ts';
import { ownFolder } from '../journal/own-folder.ts';
import { killSurvivors, processTable } from '../process/tree.ts';
import type { Project } from '../project.ts';
import { straysOf } from './strays.ts';

/** Long enough for the lock of a runner that has just died to go stale. */
const LOCK_TIMEOUT_MS = 8000;

/** Kept outside the project, since a cloned repository must not be able to name processes to kill. */
type Register = { runner: Member[]; hosts: Record<string, Member[]> };

const registerPath = (project: Project): string => join(project.store, 'runner.json');

/** Records a host's processes, for the next runner to end if this one is killed. */
export type Enrol = (mark: string, family: Member[]) => void;

export async function livingRunner(project: Project): Promise<number | undefined> {
  const runner = readScratch<Register>(registerPath(project))?.runner;
  return runner && stillLiving(runner, await processTable())[0]?.pid;
}

/** Runs `action` as the project's one runner, or says who has the lease. */
export async function withRunnerLease<T>(
  project: Project,
  action: (enrol: Enrol) => Promise<T>,
): Promise<{ ok: true; value: T } | { ok: false; pid?: number }> {
  // A suspended runner lets its lock go stale, yet is not dead.
  const pid = await livingRunner(project);
  if (pid) return { ok: false, pid };
  const path = registerPath(project);
  const lock = join(ownFolder(project), 'runner.lock');
  let held = false;
  try {
    return await withLock(lock, LOCK_TIMEOUT_MS, async () => {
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
    return { ok: false, pid: await livingRunner(project) };
  }
}
