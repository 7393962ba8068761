import type { Member } from '../../engine/host/process-family.ts';
import { findByEnvironment } from '../process/environment.ts';

/** All that a host starts inherits this variable, and so can be found after it has left its parent and its group. */
export const HOST_MARK = 'MISSION_HOST';

/** The living processes that the hosts with these marks started. None on Windows, where a job object ends them. */
export async function straysOf(marks: string[]): Promise<Member[]> {
  if (!marks.length) return [];
  const isMarked = (environment: string): boolean => marks.some((mark) => environment.includes(`${HOST_MARK}=${mark}`));
  return (await findByEnvironment(isMarked)).filter(({ pid }) => pid !== process.pid);
}
