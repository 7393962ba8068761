import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { hostEnv } from '../../src/scripted/host.ts';
import { CLAUDE, ROOT, scratch, scriptedModel } from '../support/index.ts';

test.for(['plugin.json', 'marketplace.json'])("%s passes Claude Code's strict validation", async (name) => {
  const env = hostEnv((await scriptedModel({})).url, scratch());
  const args = ['plugin', 'validate', '--strict', `.claude-plugin/${name}`];
  const { status, stdout, stderr } = spawnSync(CLAUDE, args, { cwd: ROOT, env, encoding: 'utf8', timeout: 60_000 });
  expect(status, stdout + stderr).toBe(0);
});
