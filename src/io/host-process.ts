import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** A process's command line, or nothing where it can't be had. Slim Linux containers have no `ps`. */
export async function argumentsOf(pid: number): Promise<string> {
  if (process.platform === 'linux')
    return (await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '')).replaceAll('\0', ' ');
  return new Promise((resolve) => execFile('ps', ['-ww', '-o', 'args=', '-p', String(pid)], (_, out) => resolve(out)));
}
