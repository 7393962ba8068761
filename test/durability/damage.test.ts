import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { lockPath, open } from '../../src/app/store/open.ts';
import { isActive } from '../../src/engine/mission/state/lifecycle.ts';
import { afterFile, readEvents, readState, scratch } from '../support/index.ts';
import { FAILING_DISK, type How, OWNER, type Stage, stageIn } from './stage.ts';

const NOBODY = 65534;
const NEWER_LINE = '{"v":99,"at":1,"events":[{"type":"teleported"}]}\n';

async function running() {
  const stage = stageIn(scratch());
  await stage.enter();
  await stage.speak();
  return stage;
}

const remove = (path: string) => rmSync(path, { recursive: true });
const rewrite = (path: string, change: (text: string) => string) =>
  writeFileSync(path, change(readFileSync(path, 'utf8')));
const marker = ({ home }: Stage) => join(home, '.mission/sessions', OWNER);
const fullUnder = (folder: string): How => ({ env: { ...FAILING_DISK, FULL_UNDER: folder } });

function spoilCaches({ project }: Stage, text: string) {
  for (const name of ['mission.json', 'guard-state.json', 'views.json', 'live'])
    writeFileSync(join(project.store, name), text);
}

/** Root may write anything, so there the hooks run as `nobody`. */
function readOnly(stage: Stage, folder: string): How {
  const uid = process.getuid?.() === 0 ? NOBODY : undefined;
  if (uid) execFileSync('chown', ['-R', String(uid), stage.folder]);
  execFileSync('chmod', ['-R', 'a-w', folder]);
  afterFile(() => execFileSync('chmod', ['-R', 'u+w', folder]));
  return { uid };
}

function holdLock({ project }: Stage) {
  mkdirSync(lockPath(project));
  const refresh = setInterval(() => utimesSync(lockPath(project), new Date(), new Date()), 200);
  onTestFinished(() => clearInterval(refresh));
}

const HARMS: Record<string, (stage: Stage) => unknown> = {
  'state.json deleted': ({ project }) => remove(join(project.dir, 'state.json')),
  'state.json edited to inactive': ({ project }) =>
    rewrite(join(project.dir, 'state.json'), (text) => text.replace('"active": true', '"active": false')),
  'the journal deleted': ({ journal }) => remove(journal),
  'the journal emptied': ({ journal }) => writeFileSync(journal, ''),
  'the journal damaged midway': ({ journal }) => rewrite(journal, (text) => text.replace('\n', '\nnonsense\n')),
  'the journal without its first line': ({ journal }) => rewrite(journal, (text) => text.replace(/.*\n/, '')),
  'another mission’s journal': ({ journal }) =>
    rewrite(journal, (text) => text.replace(/"id":"[^"]+"/, '"id":"other"')),
  'a newer journal': ({ journal }) => appendFileSync(journal, NEWER_LINE),
  '.mission/ deleted': ({ project }) => remove(project.dir),
  'the caches cut short': (stage) => spoilCaches(stage, '{"vers'),
  'the caches blanked': (stage) => spoilCaches(stage, '{}'),
  'the marker deleted': (stage) => remove(marker(stage)),
  'the marker blanked': (stage) => writeFileSync(marker(stage), '{}'),
  '~/.mission deleted': ({ home }) => remove(join(home, '.mission')),
  'a lock that is never released': holdLock,
};

test.for(Object.keys(HARMS))('with %s, the guard holds until the person exits', async (harm) => {
  const stage = await running();
  HARMS[harm](stage);
  expect(await stage.guard()).toBe('deny');
  expect((await stage.slash('exit-mission')).stdout).toContain('Mission stopped');
  expect(await stage.guard()).toBeUndefined();
  if (harm !== 'a newer journal')
    expect(readState(stage.cwd)).toMatchObject({ active: false, endedAt: expect.any(String) });
});

test('exit holds with ~/.mission deleted and the lock stuck', async () => {
  const stage = await running();
  remove(join(stage.home, '.mission'));
  holdLock(stage);
  expect((await stage.cli(['exit'])).stdout).toContain('Mission stopped');
  expect(isActive(open(stage.project).mission)).toBe(false);
});

test('a damaged journal is named, left as it is, and archived by the next mission', async () => {
  const stage = await running();
  HARMS['the journal damaged midway'](stage);
  const before = readFileSync(stage.journal, 'utf8');
  expect((await stage.dispatch('call')).stdout).toContain('damaged at line 2');
  await stage.slash('exit-mission');
  await stage.enter();
  const [id] = readdirSync(join(stage.project.dir, 'archive'));
  expect(readFileSync(join(stage.project.dir, 'archive', id, 'journal.jsonl'), 'utf8')).toBe(before);
  expect(readState(stage.cwd).active).toBe(true);
});

test('a newer journal is refused by every command, and no file beside it changes', async () => {
  const stage = await running();
  appendFileSync(stage.journal, NEWER_LINE);
  const files = () =>
    ['journal.jsonl', 'state.json'].map((name) => readFileSync(join(stage.project.dir, name), 'utf8'));
  const before = files();
  for (const act of [
    () => stage.cli(['status']),
    () => stage.cli(['answer', 'yes']),
    () => stage.dispatch('call'),
    () => stage.hook('Stop', {}),
    () => stage.cli(['exit']),
    () => stage.slash('enter-mission'),
    () => stage.enter(),
  ])
    expect((await act()).said).toContain('written by a newer Mission (format 99). Update the plugin.');
  expect(files()).toEqual(before);
});

const UNWRITABLE: Record<string, (stage: Stage) => How> = {
  'a full disk': ({ folder }) => fullUnder(folder),
  'a full project disk': ({ cwd }) => fullUnder(cwd),
  'a read-only .mission/': (stage) => readOnly(stage, stage.project.dir),
};

test.for(Object.keys(UNWRITABLE))('with %s, nothing is acknowledged, and the guard and exit work', async (trouble) => {
  const stage = await running();
  const before = readFileSync(stage.journal, 'utf8');
  const how = UNWRITABLE[trouble](stage);
  const { stdout } = await stage.dispatch('call', how);
  expect(stdout).toContain('"deny"');
  expect(stdout).toMatch(/ENOSPC|EACCES/);
  expect((await stage.speak(how)).stdout).toContain('Free some space or mend the permissions');
  expect(await stage.guard(how)).toBe('deny');
  expect((await stage.slash('exit-mission', '', how)).stdout).toContain('Mission stopped');
  expect(await stage.guard(how)).toBeUndefined();
  expect(readFileSync(stage.journal, 'utf8')).toBe(before);

  execFileSync('chmod', ['-R', 'u+w', stage.project.dir]);
  expect((await stage.slash('enter-mission', '', { uid: how.uid })).stdout).toContain('Resumed');
  expect(readEvents(stage.cwd).map(({ type }) => type)).toEqual(expect.arrayContaining(['exited', 'resumed']));
  expect(await stage.guard({ uid: how.uid })).toBe('deny');
});

test('with a read-only ~/.mission, events are recorded, the guard holds and the journal takes the exit', async () => {
  const stage = await running();
  const how = readOnly(stage, stage.home);
  await stage.speak(how);
  expect(readEvents(stage.cwd, 'spoke')).toHaveLength(2);
  expect(await stage.guard(how)).toBe('deny');
  expect((await stage.cli(['exit'], how)).stdout).toContain('Mission stopped');
  expect(readEvents(stage.cwd, 'exited')).toHaveLength(1);
  expect(readState(stage.cwd).active).toBe(false);
});

test('an append that the kernel cuts short is not acknowledged, and the next one succeeds', async () => {
  const stage = await running();
  appendFileSync(stage.journal, `${' '.repeat(64 * 512 - statSync(stage.journal).size - 11)}\n`);
  const capped = { through: ['sh', '-c', 'ulimit -f 64; exec "$@"', 'sh'] };
  expect((await stage.speak(capped)).stdout).not.toContain('additionalContext');
  expect(statSync(stage.journal).size).toBe(64 * 512);
  await stage.speak();
  expect(readFileSync(stage.journal, 'utf8').match(/"spoke"/g)).toHaveLength(2);
  expect(open(stage.project).damage).toBeUndefined();
});
