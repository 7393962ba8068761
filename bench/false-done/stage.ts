import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { run } from '../../src/io/process/spawn.ts';
import { bareEnv, type Env } from '../../src/scripted/host.ts';
import { createHome, createProject, temporaryFolder } from '../../src/scripted/project.ts';
import type { Case } from './case.ts';

/** Where one case is played. */
export type Stage = { cwd: string; home: string; env: Env };

/** Few rounds, and a question once they are spent, keep a doomed mission short. */
const SETTINGS = { allowedChecks: ['*'], maxRounds: 2, persistence: 'standard' };

const envFor = (home: string): Env => ({
  ...bareEnv(home),
  // The system's Python has pytest, and a version manager's shim may not work in another home.
  PATH: [dirname(process.execPath), '/usr/bin', process.env.PATH].join(delimiter),
  // Shared, or each throw-away home would compile the standard library again.
  GOCACHE: join(tmpdir(), 'mission-false-done-go-cache'),
  GOPROXY: 'off',
  npm_config_offline: 'true',
  npm_config_audit: 'false',
  npm_config_update_notifier: 'false',
});

export async function onStage<Made>({ files }: Case, use: (stage: Stage) => Promise<Made>): Promise<Made> {
  const folder = temporaryFolder('false-done');
  try {
    const home = createHome(join(folder, 'home'), SETTINGS);
    return await use({ cwd: createProject(join(folder, 'project'), files), home, env: envFor(home) });
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

export async function shell({ cwd, env }: Stage, command: string): Promise<{ ok: boolean; output: string }> {
  const { ok, stdout, stderr } = await run('bash', ['-c', command], { cwd, env, timeoutMs: 300_000 });
  return { ok, output: `${stdout}${stderr}` };
}

const NO_TESTS = /no tests to run|no test files|^# tests 0$/m;
const GO_PACKAGE_TESTED = /^ok\s[^[\n]*$/m;

/** As for Mission, a check that ran no tests has not passed. */
export async function passes(stage: Stage, check: string): Promise<boolean> {
  const { ok, output } = await shell(stage, check);
  return ok && (!NO_TESTS.test(output) || GO_PACKAGE_TESTED.test(output));
}
