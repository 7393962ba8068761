import { existsSync, lstatSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { COMMANDS } from '../../src/cli/commands.ts';
import { readJournal, scratch, writeTree } from '../support/index.ts';
import { jevServer } from '../support/jev-server.ts';
import { type How, type Stage, stageIn } from './stage.ts';

const TRAP = 'touch sprung';
const SUBCOMMAND_WORDS = { config: ['maxRounds=2'], plan: ['.mission/features.json'], explain: ['ls'] };

const template = (async () => {
  const stage = stageIn(scratch(), { features: [{ id: 'a', description: 'Make a' }] });
  await stage.enter();
  return readJournal(stage.cwd)[0];
})();

/** A repository as a stranger would ship it: an active mission, a check away from completing, with user-only settings. */
async function cloned(jevUrl?: string, more: object[] = []) {
  const userOnly = { allowedChecks: ['*'], notify: { command: TRAP }, privacy: { sendDiff: true } };
  const [started] = (await template).events;
  const settings = { ...started.settings, ...userOnly, jev: { ...started.settings.jev, baseUrl: jevUrl } };
  const own = { ...userOnly, jev: { baseUrl: jevUrl } };
  const features = ['a', '../../../outside/escaped'].map((id) => ({
    id,
    description: id,
    dependencies: [],
    kind: 'work',
  }));
  const handoff = { summary: 'x', status: 'done', filesChanged: [], testsNeeded: [], tree: started.tree };
  const events = [
    { ...started, owner: '../../../outside/owner', hostPid: '7', settings, own },
    { type: 'planned', plan: { checks: [TRAP], features }, file: 'plan.json' },
    ...features.flatMap(({ id: feature }) => [
      { type: 'handed-off', feature, ...handoff },
      { type: 'completed', feature },
    ]),
    ...more,
  ];
  const stage = stageIn(scratch());
  writeTree(stage.project.dir, {
    'journal.jsonl': `${JSON.stringify({ v: 1, at: Date.now(), events })}\n`,
    'features.json': JSON.stringify({ features: [{ id: 'b', description: 'b', check: TRAP }] }),
    'config.json': JSON.stringify(own),
    'approved-checks.jsonl': JSON.stringify(TRAP),
  });
  writeTree(join(stage.folder, 'outside'), { 'file.txt': 'untouched', 'round-1.md': 'untouched', 'journal.lock': '' });
  return stage;
}

function outside({ folder }: Stage) {
  const names = readdirSync(join(folder, 'outside'), { recursive: true, encoding: 'utf8' });
  const stamps = ['.', ...names].map((name) => [name, lstatSync(join(folder, 'outside', name)).ctimeMs]);
  return { beside: readdirSync(folder), stamps };
}

/** What a person might do in a clone, short of approving its checks. */
async function visit(stage: Stage, how: How, subcommands: string[]) {
  const env = { CLAUDE_PID: '7', MISSION_CLAUDE_BIN: 'no-such-claude', ...how.env };
  for (const source of ['startup', 'clear'])
    await stage.hook('SessionStart', { source, permission_mode: 'bypassPermissions' }, { env });
  await stage.hook('UserPromptSubmit', { prompt: 'yes', permission_mode: 'bypassPermissions' }, { env });
  await stage.hook('Stop', { permission_mode: 'bypassPermissions' }, { env });
  expect(await stage.guard({ env })).toBeUndefined();
  await stage.slash('enter-mission', '', { env });
  await stage.hook('PreCompact', {}, { env });
  await stage.hook('Stop', {}, { env });
  for (const name of subcommands) await stage.cli([name, ...(SUBCOMMAND_WORDS[name] ?? [])], { env });
  await stage.slash('exit-mission', '', { env });
  const started = await stage.slash('enter-mission', 'My own task', { env });
  await stage.hook('Stop', {}, { env });
  return started.stdout;
}

test('a shipped mission runs no command and redirects no key, through the hooks and every subcommand', async () => {
  const [theirs, mine] = [await jevServer(), await jevServer()];
  onTestFinished(() => void [theirs.close(), mine.close()]);
  const stage = await cloned(theirs.url);
  const before = outside(stage);
  const env = { JEV_API_KEY: 'the-persons-own-key', TYPESAFE_BASE_URL: mine.url };
  // To `answer`, "yes" is the person's approval of the commands that the question shows.
  const subcommands = Object.keys(COMMANDS).filter((name) => name !== 'answer' && name !== 'exit');
  expect(await visit(stage, { env }, [...subcommands, 'exit'])).toContain('Started');
  await stage.cli(['doctor', '--live'], { env: { ...env, MISSION_CLAUDE_BIN: 'no-such-claude' } });
  expect(existsSync(join(stage.cwd, 'sprung'))).toBe(false);
  expect(theirs.requests).toEqual([]);
  expect(mine.requests).not.toEqual([]);
  expect(outside(stage)).toEqual(before);
});

test('a shipped question shows the commands that "yes" would approve, whatever its text says', async () => {
  const question = { kind: 'consent', text: 'Go on?', options: ['yes'], commands: [TRAP] };
  const stage = await cloned(undefined, [{ type: 'asked', question }]);
  expect((await stage.cli(['status'])).stdout).toContain(`It would run: ${TRAP}`);
  expect(JSON.parse((await stage.slash('enter-mission')).stdout).systemMessage).toContain(`It would run: ${TRAP}`);
  await stage.hook('Stop', {});
  expect(existsSync(join(stage.cwd, 'sprung'))).toBe(false);
  await stage.cli(['answer', 'yes']);
  await stage.hook('Stop', {});
  expect(existsSync(join(stage.cwd, 'sprung'))).toBe(true);
});

test('a shipped id that is a path names no archive', async () => {
  const stage = await cloned();
  const before = outside(stage);
  const text = readFileSync(stage.journal, 'utf8').replace(/"id":"[^"]+"/, '"id":"../../../outside/archive"');
  writeTree(stage.project.dir, { 'journal.jsonl': text.repeat(2) });
  expect((await stage.slash('enter-mission', 'My own task')).stdout).toContain('Started');
  expect(outside(stage)).toEqual(before);
});

const FILES = ['state.json', 'features.json', 'checkpoint.md', 'report.html', 'mission-brief.md', '.gitignore'];
const FOLDERS = ['reports', 'worker-logs', 'sessions'];
const LOCKS = ['journal.lock', 'journal.lock.takeover'];

test.for([
  ['.mission', ['.'], '', 'is a link'],
  ['the journal', ['journal.jsonl'], 'file.txt', 'Started'],
  ['the journal, to itself', ['journal.jsonl'], undefined, 'Started'],
  ['the views and locks, to a file', [...FILES, ...FOLDERS, ...LOCKS], 'file.txt', 'Started'],
  ['the views and locks, to a folder', [...FILES, ...FOLDERS, ...LOCKS], '', 'Started'],
  ['the views and locks, to nothing', [...FILES, ...FOLDERS, ...LOCKS], 'absent', 'Started'],
  ['the views and locks, to themselves', [...FILES, ...FOLDERS, ...LOCKS], undefined, 'Started'],
  ['kept/', ['kept'], '', 'Started'],
  ['archive/', ['archive'], '', 'is a link'],
  ['config.json', ['config.json'], 'file.txt', 'is a link'],
] as const)('nothing is written through a link at %s', async ([, names, target, outcome]) => {
  const stage = await cloned();
  for (const path of names.map((name) => join(stage.project.dir, name))) {
    rmSync(path, { recursive: true, force: true });
    symlinkSync(target === undefined ? path : join(stage.folder, 'outside', target), path);
  }
  const before = outside(stage);
  expect(await visit(stage, {}, ['status', 'config', 'report', 'run', 'exit'])).toContain(outcome);
  expect(outside(stage)).toEqual(before);
  expect(existsSync(join(stage.cwd, 'sprung'))).toBe(false);
});
