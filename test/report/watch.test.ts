import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bareEnv } from '../../src/scripted/host.ts';
import { afterFile, missionCli, needs, ROOT, scratch, startMissionCli, until } from '../support/index.ts';
import { featuresShaped, journalAt } from './journal.ts';

const WATCH = `"${process.execPath}" "${join(ROOT, 'dist/mission.cjs')}" status --watch`;
const ESC = '\x1b';

function missionOf(size, task = `Ship ${ESC}[2J${ESC}[35m<b>it</b>`) {
  const cwd = scratch();
  return { cwd, journal: journalAt(cwd, { task, features: featuresShaped('chain', size) }) };
}

function terminal(cwd, command, env = {}) {
  const home = scratch();
  const server = ['-u', '-S', join(home, 'socket'), '-f', '/dev/null'];
  const options = { cwd, env: { ...bareEnv(home), LANG: 'C.UTF-8', ...env }, encoding: 'utf8' };
  const tmux = (...args) => execFileSync('tmux', [...server, ...args], options);
  tmux('new-session', '-d', '-x', '70', '-y', '14', 'sh', '-c', `trap : INT; ${command}; echo "exit $?"; exec cat`);
  afterFile(() => spawnSync('tmux', [...server, 'kill-server'], options));
  const screen = (...flags) => tmux('capture-pane', '-p', ...flags);
  return {
    tmux,
    screen,
    shows: (text) => until(() => screen().includes(text) && screen()),
    modes: () => tmux('display-message', '-p', '#{alternate_on} #{cursor_flag} #{wrap_flag}').trim(),
  };
}

function complete(journal, id) {
  journal.handOff(journal.lease('worker', [id]), id);
  journal.validate([id]);
}

test('in a terminal the view is redrawn in place, fits, and ends with the mission', async (context) => {
  needs(context, 'tmux');
  const { cwd, journal } = missionOf(30);
  const { shows, screen, modes } = terminal(cwd, WATCH);
  expect(await shows('more lines')).toMatch(/^Mission m1: Ship <b>it<\/b>\n.*○ invoice-0.*Budgets/s);
  const lease = journal.lease('worker', ['invoice-0']);
  expect((await shows('Running: worker on invoice-0')).match(/Mission m1/g)).toHaveLength(1);
  expect(screen('-e')).toContain(`${ESC}[36m⟳ invoice-0`);
  journal.handOff(lease, 'invoice-0');
  journal.finish();
  expect(await shows('exit 0')).toContain('summary.md');
  expect(modes()).toBe('0 1 1');
});

test('NO_COLOR takes the colours away, and Ctrl-C gives the terminal back', async (context) => {
  needs(context, 'tmux');
  const { cwd, journal } = missionOf(2);
  complete(journal, 'invoice-0');
  const { tmux, shows, screen, modes } = terminal(cwd, WATCH, { NO_COLOR: '1' });
  await shows('✓ invoice-0');
  expect(screen('-e')).not.toContain(ESC);
  expect(modes()).toBe('1 0 0');
  tmux('send-keys', 'C-c');
  await shows('exit 130');
  expect(modes()).toBe('0 1 1');
});

test('a pipe gets each new state once, as plain text or JSON lines, until the mission is stopped', async () => {
  const { cwd, journal } = missionOf(2);
  const watchers = [[], ['--json']].map((flags) => {
    const { child, done } = startMissionCli(['status', '--watch', ...flags], { cwd });
    const watcher = { done, seen: '' };
    child.stdout.on('data', (chunk) => {
      watcher.seen += chunk;
    });
    return watcher;
  });
  const allSee = (text) => until(() => watchers.every(({ seen }) => seen.includes(text)));
  await allSee('pending');
  journal.lease('worker', ['invoice-0']);
  await allSee('in-progress');
  await missionCli(['exit'], { cwd });
  const [text, json] = await Promise.all(watchers.map(({ done }) => done));
  expect([text.code, json.code]).toEqual([0, 0]);
  expect(text.stdout).not.toContain(ESC);
  expect(text.stdout.match(/^(?:phase \w+|stopped)/gm)).toEqual(['phase orchestrator', 'phase worker', 'stopped']);
  expect(
    json.stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).active),
  ).toEqual([true, true, false]);
});

test('it ends when its reader goes, though the mission is still active', async (context) => {
  const { cwd, journal } = missionOf(2);
  const { child, done } = startMissionCli(['status', '--watch'], { cwd });
  done.catch(() => {});
  child.stdout.once('data', () => child.stdout.destroy());
  await until(() => child.exitCode !== null);
  expect(child.exitCode).toBe(0);

  needs(context, 'tmux');
  const { shows } = terminal(cwd, `${WATCH} | { head -1; exec <&-; echo gone; }`);
  await shows('gone');
  complete(journal, 'invoice-0');
  await shows('exit 0');
});

test('with no mission it says so and fails', async () => {
  expect(await missionCli(['status', '--watch'], { cwd: scratch() })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no mission here'),
  });
});
