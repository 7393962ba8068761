import { basename, delimiter, resolve } from 'node:path';
import which from 'which';
import type { Env } from '../project.ts';

/** Node starts no `.cmd` or `.bat` file without a shell. */
const WINDOWS_EXTENSION = '.exe';

/** The absolute path of a program that is named by its path, or else is on PATH. */
export function findProgram(name: string, cwd: string, env: Env): string | undefined {
  const folders = basename(name) === name ? (env.PATH ?? '').split(delimiter).filter(Boolean) : [cwd];
  // Given a bare name, `which` also tries the current folder, where a cloned repository can ship a program: always on
  // Windows, and elsewhere for an empty entry of PATH.
  for (const folder of folders) {
    const found = which.sync(resolve(cwd, folder, name), { nothrow: true, pathExt: WINDOWS_EXTENSION });
    if (found) return found;
  }
  return undefined;
}
