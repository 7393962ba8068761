import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ShellRun } from '../../engine/checks/check-result.ts';
import { runShell, type ShellOptions } from './shell.ts';

const NO_PIPES = 'It was not run: on Windows a pipe would hide a failure. Take the pipe out of the check.';

/** Runs a check. It fails if any program in a pipe does, and not only the last. */
export async function runCheckCommand(command: string, options: ShellOptions): Promise<ShellRun> {
  const pipes = command.includes('|') ? await import('../../engine/checks/pipes.ts') : undefined;
  const watched = pipes?.withWatchedPipes(command);
  if (!pipes || !watched || watched === command) return runShell(command, options);
  if (process.platform === 'win32') return { code: 1, timedOut: false, ms: 0, output: NO_PIPES };
  const folder = mkdtempSync(join(tmpdir(), 'mission-pipes-'));
  const log = join(folder, 'failed');
  try {
    const run = await runShell(watched, {
      ...options,
      env: { ...(options.env ?? process.env), [pipes.PIPE_LOG]: log },
    });
    if (run.code !== 0 || !existsSync(log)) return run;
    const code = Number.parseInt(readFileSync(log, 'utf8'), 10) || 1;
    const note = `A program before a pipe exited with ${code}. Where that is expected, the check must say (program || true) | …`;
    return { ...run, code, output: `${run.output.trimEnd()}\n${note}\n` };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
