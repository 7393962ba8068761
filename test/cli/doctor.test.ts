import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CLAUDE, homeWith, missionCli, scratch } from '../support/index.ts';
import { jevServer } from '../support/jev-server.ts';

const KEY = 'key-that-must-stay-unprinted';
const DEFENCES = ['Denial', 'Model injection', 'Handoff gate', 'Mission gate', 'Completion'];
const NO_CLAUDE = { MISSION_CLAUDE_BIN: 'no-such-claude' };

const statesIn = (stdout: string) =>
  Object.fromEntries([...stdout.matchAll(/^(ok|note|FAIL) +(.+?) {2}/gm)].map(([, state, name]) => [name, state]));

function program(name: string, script: string) {
  const folder = scratch({ [name]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(folder, name), 0o755);
  return folder;
}

async function jev(...script: Parameters<typeof jevServer>) {
  const server = await jevServer(...script);
  onTestFinished(server.close);
  return { ...server, env: { JEV_API_KEY: KEY, TYPESAFE_BASE_URL: server.url } };
}

test('doctor sees every defence fire in the real host, calls no Jev and leaves no file', async () => {
  const { env, requests } = await jev();
  const [cwd, TMPDIR] = [scratch(), scratch()];
  const { code, stdout } = await missionCli(['doctor'], { cwd, env: { ...env, TMPDIR, MISSION_CLAUDE_BIN: CLAUDE } });
  const sound = ['Node', 'git', 'Claude Code', 'Settings', 'Records', 'Jev', ...DEFENCES].map((name) => [name, 'ok']);
  expect(statesIn(stdout), stdout).toEqual({ ...Object.fromEntries(sound), Plugin: 'note', Project: 'note' });
  expect(code).toBe(0);
  expect(stdout).not.toContain(KEY);
  expect([...requests, ...readdirSync(cwd), ...readdirSync(TMPDIR)]).toEqual([]);
});

test('doctor fails every defence in a host that runs no hooks', async () => {
  const folder = program('claude', `exec "${CLAUDE}" --settings '{"disableAllHooks":true}' "$@"`);
  const env = { TMPDIR: scratch(), MISSION_CLAUDE_BIN: join(folder, 'claude') };
  const { code, stdout } = await missionCli(['doctor'], { cwd: scratch(), env });
  expect(statesIn(stdout), stdout).toMatchObject(Object.fromEntries(DEFENCES.map((name) => [name, 'FAIL'])));
  expect(code).toBe(1);
});

test('doctor names an old Node, missing programs, bad settings and hooks that are switched off', async () => {
  const cwd = scratch({ '.claude/settings.json': '{"disableAllHooks":true}', '.mission/journal.jsonl': '{"v":9}\n' });
  const env = { PATH: program('node', 'echo v20.9.0') };
  const { code, stdout } = await missionCli(['doctor'], { cwd, home: homeWith({ maxRound: 3 }), env });
  for (const mend of [
    'has 20.9.0',
    'Install git',
    'Install Claude Code',
    'disableAllHooks',
    'maxRounds',
    'newer Mission',
  ])
    expect(stdout).toContain(mend);
  expect(stdout).toContain('6 checks failed');
  expect(code).toBe(1);
});

test('--live makes one call to Jev', async () => {
  const { env, requests } = await jev();
  const { stdout } = await missionCli(['doctor', '--live'], { cwd: scratch(), env: { ...env, ...NO_CLAUDE } });
  expect(statesIn(stdout).Jev).toBe('ok');
  expect(requests.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${KEY}`]);
});

test('--live reports a refused key without printing it, though the server echoes it', async () => {
  const { env } = await jev(() => ({ status: 401, body: { detail: `${KEY} is unknown` } }));
  const { stdout, stderr } = await missionCli(['doctor', '--live'], { cwd: scratch(), env: { ...env, ...NO_CLAUDE } });
  expect(stdout).toMatch(/FAIL +Jev +No answer \(key\)/);
  expect(stdout + stderr).not.toContain(KEY);
});
