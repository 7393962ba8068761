import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Member } from '../process/family.ts';
import { processTable, procFile } from '../process/tree.ts';

/** All that a host starts inherits this variable, and so can be found after it has left its parent and its group. */
export const HOST_MARK = 'MISSION_HOST';

/** The living processes that the hosts with these marks started. None on Windows, where a job object ends them. */
export async function straysOf(marks: string[]): Promise<Member[]> {
  const others = marks.length ? (await processTable()).filter(({ pid }) => pid !== process.pid) : [];
  const isMarked = (environment: string): boolean => marks.some((mark) => environment.includes(`${HOST_MARK}=${mark}`));
  if (process.platform !== 'darwin' || !others.length)
    return others.filter(({ pid }) => isMarked(procFile(pid, 'environ')));
  const { stdout } = await promisify(execFile)('ps', ['-AEww', '-o', 'pid=,command='], { maxBuffer: 1 << 28 });
  const marked = stdout.split('\n').flatMap((line) => (isMarked(line) ? Number.parseInt(line, 10) : []));
  return others.filter(({ pid }) => marked.includes(pid));
}
