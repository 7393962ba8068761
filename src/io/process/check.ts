import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ShellRun } from '../../engine/checks/check-result.ts';
import { hasSteps } from '../../engine/runners/command-line.ts';
import { askingEnv, ownPytestReports, type Request, requestsFor } from '../../engine/runners/requests.ts';
import { ownSettings, reportsOf } from './reports.ts';
import { runShell, type ShellOptions } from './shell.ts';

const NO_PIPES = 'It was not run: on Windows a pipe would hide a failure. Take the pipe out of the check.';

type Options = ShellOptions & { env: NodeJS.ProcessEnv };

async function runWatchingPipes(command: string, options: Options, folder: string): Promise<ShellRun> {
  const pipes = command.includes('|') ? await import('../../engine/checks/pipes.ts') : undefined;
  const watched = pipes?.withWatchedPipes(command);
  if (!pipes || !watched || watched === command) return runShell(command, options);
  if (process.platform === 'win32') return { code: 1, timedOut: false, ms: 0, output: NO_PIPES };
  const log = join(folder, 'pipes');
  const run = await runShell(watched, { ...options, env: { ...options.env, [pipes.PIPE_LOG]: log } });
  if (!existsSync(log)) return run;
  if (run.code !== 0) return { ...run, failedAlone: false };
  const [first = '', ...others] = readFileSync(log, 'utf8').trim().split('\n');
  const code = Number.parseInt(first, 10) || 1;
  const note = `A program before a pipe exited with ${code}. Where that is expected, the check must say (program || true) | …`;
  return { ...run, code, output: `${run.output.trimEnd()}\n${note}\n`, failedAlone: others.length ? false : undefined };
}

async function runWatchingSteps(command: string, options: Options, folder: string): Promise<ShellRun> {
  const steps =
    hasSteps(command) && process.platform !== 'win32' ? await import('../../engine/runners/steps.ts') : undefined;
  const watched = steps?.withWatchedSteps(command);
  if (!steps || !watched || watched === command) return runWatchingPipes(command, options, folder);
  const log = join(folder, 'steps');
  const run = await runWatchingPipes(watched, { ...options, env: { ...options.env, [steps.STEP_LOG]: log } }, folder);
  return { ...run, failedAlone: run.failedAlone ?? !existsSync(log) };
}

async function keepingRequests(command: string, requests: Request[]): Promise<string> {
  if (process.platform === 'win32' || !requests.some(({ name }) => command.includes(`${name}=`))) return command;
  return (await import('../../engine/runners/own-variables.ts')).keepingRequests(command, requests);
}

/** Runs a check, and gathers its runners' reports. It fails if any program in a pipe does, and not only the last. */
export async function runCheckCommand(command: string, options: ShellOptions): Promise<ShellRun> {
  const { cwd, env = process.env } = options;
  const folder = mkdtempSync(join(tmpdir(), 'mission-check-'));
  try {
    const own = ownSettings(command, cwd, env);
    const requests = requestsFor(command, own, folder);
    for (const { wrapper } of requests)
      if (wrapper) writeFileSync(join(folder, wrapper.name), wrapper.text, { mode: 0o700 });
    const asking = { ...options, env: askingEnv(command, env, requests) };
    const run = await runWatchingSteps(await keepingRequests(command, requests), asking, folder);
    const reports = reportsOf(folder, cwd, ownPytestReports(command, own));
    const hasXml = reports.length > 0 || run.output.includes('<testsuite');
    const readXml = hasXml ? (await import('../../engine/runners/junit.ts')).readJunit : undefined;
    return { ...run, roots: existsSync(cwd) ? [cwd, realpathSync(cwd)] : [], reports, readXml };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
