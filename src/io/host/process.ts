import { outputOf } from '../process/spawn.ts';
import { procFile } from '../process/tree.ts';

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** A process's command line, or nothing where it can't be had. Slim Linux containers have no `ps`. */
export async function argumentsOf(pid: number): Promise<string> {
  if (process.platform === 'linux') return procFile(pid, 'cmdline');
  return outputOf('ps', ['-ww', '-o', 'args=', '-p', String(pid)]);
}
