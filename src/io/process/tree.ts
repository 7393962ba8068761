import { readdirSync, readFileSync } from 'node:fs';
import type { Member, ProcessRow } from '../../engine/host/process-family.ts';
import { stillLiving } from '../../engine/host/process-family.ts';
import { outputOf } from './spawn.ts';

/**
 * A file of Linux's /proc, with spaces between its fields. Empty for a process that has ended or is another user's.
 * Synchronous, since this runs after every check and the thread pool is slower.
 */
export function procFile(pid: number | string, name: 'stat' | 'environ' | 'cmdline', between = ' '): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8').replaceAll('\0', between);
  } catch {
    return '';
  }
}

/** The living processes; none on Windows. Linux is read through /proc, since slim containers have no `ps`. */
export async function processTable(): Promise<ProcessRow[]> {
  if (process.platform === 'win32') return [];
  const rows: ProcessRow[] = [];
  const add = ([pid, state, parent, group]: (string | undefined)[], born: string | undefined): void => {
    if (born && !state?.startsWith('Z'))
      rows.push({ pid: Number(pid), parent: Number(parent), group: Number(group), born });
  };
  if (process.platform !== 'linux') {
    const columns = ['pid', 'state', 'ppid', 'pgid', 'lstart'].flatMap((name) => ['-o', `${name}=`]);
    for (const line of (await outputOf('ps', ['-A', ...columns])).split('\n')) {
      const fields = line.trim().split(/\s+/);
      add(fields, fields.slice(4).join(' '));
    }
    return rows;
  }
  for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
    const stat = procFile(pid, 'stat');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    add([pid, ...fields], fields[19]);
  }
  return rows;
}

function send(target: number, signal: NodeJS.Signals): void {
  try {
    process.kill(target, signal);
  } catch {
    // It has ended already, or belongs to another user.
  }
}

/** Kills a process, its descendants, and every process group that one of them leads. */
export async function killTree(pid: number): Promise<void> {
  // To kill(2), 0 is our own group and -1 is everything.
  if (!Number.isInteger(pid) || pid <= 1) return;
  if (process.platform === 'win32') {
    await outputOf('taskkill', ['/pid', String(pid), '/t', '/f']);
    return;
  }
  // Each is frozen as it is found: killed at once, it would orphan its children; left running, it could fork more.
  const doomed = new Set<number>();
  try {
    for (let found = [pid]; found.length > 0; ) {
      for (const each of found) {
        doomed.add(each);
        send(each, 'SIGSTOP');
      }
      found = (await processTable())
        .filter((row) => doomed.has(row.parent) || doomed.has(row.group))
        .map((row) => row.pid)
        .filter((each) => !doomed.has(each) && each !== process.pid);
    }
  } finally {
    for (const each of doomed) send(each, 'SIGKILL');
  }
}

export async function killSurvivors(members: Member[]): Promise<void> {
  if (!members.length) return;
  for (const { pid } of stillLiving(members, await processTable())) await killTree(pid);
}
