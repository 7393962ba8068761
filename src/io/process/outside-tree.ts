import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import type { Env } from '../project.ts';

/** Starts its arguments and exits, which leaves them with no parent. */
const GO_BETWEEN = `require('node:child_process')
  .spawn(process.execPath, process.argv.slice(1), { detached: true, windowsHide: true, stdio: 'inherit' })
  .unref()`;

/** Runs a Node program to its end, where a kill of this process's whole tree does not reach it. */
export async function runOutsideTree(args: string[], env: Env): Promise<void> {
  const child = spawn(process.execPath, ['-e', GO_BETWEEN, ...args], { env, stdio: ['ignore', 'pipe', 'ignore'] });
  // The program inherits the pipe, which so closes only when it ends.
  await text(child.stdout);
}
