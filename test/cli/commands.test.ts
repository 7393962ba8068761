import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMANDS } from '../../src/cli/commands.ts';
import { OWNER, stageIn } from '../durability/stage.ts';
import { missionCli, ROOT, readState, scratch, writeTree } from '../support/index.ts';

async function running() {
  const stage = stageIn(scratch());
  await stage.enter();
  return stage;
}

const inEmptyFolder = (...args: string[]) => missionCli(args, { cwd: scratch() });

test.for(Object.keys(COMMANDS))('%s --help shows its usage and options, and does nothing', async (name) => {
  const [cwd, home] = [scratch(), scratch()];
  const { code, stdout } = await missionCli([name, '--help'], { cwd, home });
  for (const part of [`Usage: mission ${name}`, ...Object.keys(COMMANDS[name].options ?? {})])
    expect(stdout).toContain(part);
  expect([code, ...readdirSync(cwd), ...readdirSync(home)]).toEqual([0]);
});

test('with no arguments it lists every command, and --version is the package’s', async () => {
  expect((await inEmptyFolder()).stdout.match(/(?<=^ {2})\w+/gm)).toEqual(Object.keys(COMMANDS));
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  expect((await inEmptyFolder('--version')).stdout).toBe(`${version}\n`);
});

test.for([
  ['statsu', 'status'],
  ['status --jsno', '--json'],
  ['config maxRound=3', 'maxRounds'],
  ['explain --role wroker ls', 'worker'],
])('`%s` suggests %s', async ([typed, meant]) => {
  const { code, stdout, stderr } = await inEmptyFolder(...typed.split(' '));
  expect(stderr).toMatch(new RegExp(`Did you mean .?${meant}`));
  expect({ code, stdout }).toEqual({ code: 3, stdout: '' });
});

test('under NO_COLOR nothing prints an escape, even one in the task', async () => {
  const stage = stageIn(scratch(), { goal: 'Paint it \x1b[31mred', features: [{ id: 'a', description: '\x1b[2J' }] });
  await stage.enter();
  for (const line of ['status', 'status --json', 'config', 'plan plan.json', 'gate', 'decisions', 'run --dry-run']) {
    const { said } = await stage.cli(line.split(' '), { env: { NO_COLOR: '1' } });
    expect(said).toMatch(/\w/);
    expect(said).not.toContain('\x1b');
  }
});

test.for(['--help', 'status', 'config', 'plan plan.json', 'exit'])('`%s` succeeds into a closed pipe', async (line) => {
  const stage = await running();
  const through = ['bash', '-c', 'exec 3> >(:); wait $!; exec "$@" >&3', 'bash'];
  expect(await stage.cli(line.split(' '), { through })).toMatchObject({ code: 0, stderr: '' });
});

test('status --json is the mission as data, from any folder of the project', async () => {
  const { cwd, home } = await running();
  const { stdout } = await missionCli(['status', '--json'], { cwd: writeTree(join(cwd, 'a b/ü'), {}), home });
  expect(JSON.parse(stdout)).toMatchObject({ active: true, task: 'Last', features: [{ id: 'a', status: 'pending' }] });
});

test('without a mission, status and exit say so and make no files', async () => {
  const cwd = scratch();
  for (const args of [['status'], ['status', '--json'], ['exit']]) {
    const { stdout, stderr } = await missionCli(args, { cwd });
    expect(stdout + stderr).toContain('There is no mission here');
  }
  expect(readdirSync(cwd)).toEqual([]);
});

test('config reaches the running mission, and a bad value changes nothing', async () => {
  const stage = await running();
  expect((await stage.cli(['config', 'worker=sonnet'])).stdout).toMatch(/models\.worker.*sonnet.*project/);
  expect((await stage.cli(['config', 'worker=haiku', 'maxRounds=none'])).code).toBe(3);
  expect(readState(stage.cwd).models.worker).toBe('sonnet');
  await stage.cli(['config', 'reset']);
  expect(readState(stage.cwd).models.worker).toBe('opus');
});

test('exit is refused inside the mission’s session, and works twice from a terminal', async () => {
  const stage = await running();
  expect((await stage.cli(['exit'], { env: { CLAUDE_CODE_SESSION_ID: OWNER } })).stderr).toContain('Only the person');
  expect(readState(stage.cwd).active).toBe(true);
  expect((await stage.cli(['exit'])).code).toBe(0);
  const ended = readState(stage.cwd);
  expect(ended.active).toBe(false);
  expect((await stage.cli(['exit'])).code).toBe(0);
  expect(readState(stage.cwd)).toEqual(ended);
});

test.for([
  ['worker', 'allow'],
  ['validator', 'deny'],
])('explain gives a %s’s write of source the verdict %s, and runs nothing', async ([role, decision]) => {
  const cwd = scratch();
  const { stdout } = await missionCli(['explain', '--role', role, 'echo x > a.js'], { cwd });
  expect(stdout).toMatch(new RegExp(`^${decision} \\(`));
  expect(readdirSync(cwd)).toEqual([]);
});
