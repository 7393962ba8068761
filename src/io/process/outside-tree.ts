import type { Env } from '../project.ts';
import { run, START_ORPHAN } from './spawn.ts';

/** Runs a Node program to its end, where a kill of this process's whole tree does not reach it. */
export async function runOutsideTree(args: string[], env: Env): Promise<void> {
  // The program inherits the output pipe, which so closes only when it ends.
  await run(process.execPath, ['-e', START_ORPHAN, ...args], { env });
}
