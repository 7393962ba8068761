import { readCheck } from '../../src/engine/checks/check-result.ts';
import { runCheckCommand } from '../../src/io/process/check.ts';
import { scratch } from '../support/scratch.ts';
import { runnerEnv } from './projects.ts';

/** Runs a check as Mission does, in a new folder with these files. */
export async function check(command, files, env = {}) {
  const cwd = scratch(files);
  const run = await runCheckCommand(command, { cwd, env: { ...runnerEnv(), ...env }, timeoutMs: 150_000 });
  return { ...readCheck(command, run), cwd, printed: run.output };
}
