import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectNow, runChecks } from '../../src/app/checks/run-checks.ts';
import { update } from '../../src/app/mission/transact.ts';
import { examineCleanCopy } from '../../src/app/proof/clean-copy.ts';
import { planChecks } from '../../src/engine/checks/plan.ts';
import { whyUnsafe } from '../../src/engine/proof/fresh/fence.ts';
import { unprovenIn } from '../../src/engine/proof/unproven.ts';
import { runSync } from '../../src/io/process/spawn.ts';
import { createProject, writeTree } from '../../src/scripted/project.ts';
import { build, cooperate } from '../mission/cooperate.ts';
import { missionWith, planOf } from '../mission/memory-mission.ts';
import { FOLDER } from '../mission/memory-ports.ts';
import { needs } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';
import { stageProof } from './stage.ts';

const IGNORES = { '.gitignore': '*.local\n*.log\n.env\ndist\ndata\nnode_modules\n' };

/** What completion finds after a worker wrote `made`. `own` are the person's files, which are in no commit. */
async function examined({ check, made = {}, files = {}, own = {}, setup = undefined, env = {} }) {
  const folder = scratch();
  const root = writeTree(createProject(join(folder, 'project'), { ...IGNORES, ...files }), own);
  const plan = { setup, features: [{ id: 'a', description: 'a', check }] };
  const { ports, ...stage } = await stageProof(root, folder, plan, { env });
  await stage.build('a', () => writeTree(root, made));
  const m = await update(ports, () => [{ type: 'completed', feature: 'a' }]);
  const work = await runChecks(ports, m, planChecks(m, { kind: 'completion' }), await projectNow(ports));
  if (work.results[0].outcome !== 'pass') throw new Error(work.results[0].output);
  let copies = 0;
  const { inCopy } = ports.workspace;
  ports.workspace.inCopy = (...given) => ++copies && inCopy(...given);
  const examine = async () => (await examineCleanCopy(ports, work)).flatMap(({ gaps }) => gaps.map(({ text }) => text));
  return { gaps: await examine(), examine, copies: () => copies, root };
}

const BUILDS = { 'package.json': JSON.stringify({ scripts: { build: 'tsc' } }) };

test.for([
  [
    'in a new folder',
    { check: 'cat src/x.local', made: { 'src/x.local': '', 'src/a.js': '', 'y.local': '' } },
    'src/x.local',
  ],
  [
    'in an old ignored folder',
    { check: 'cat data/new', own: { 'data/old': '' }, made: { 'data/new': '' } },
    'data/new',
  ],
  ['in dist/, with no build', { check: 'cat dist/a.js', made: { 'dist/a.js': '' } }, 'dist/a.js'],
  [
    'that it added to .gitignore',
    { check: 'cat rates', own: { rates: '' }, made: { '.gitignore': 'rates\n' } },
    'rates',
  ],
])('an agent’s ignored file %s is named, and looked for only once', async ([, mission, path]) => {
  const { gaps, examine, copies } = await examined(mission);
  expect(gaps).toEqual([expect.stringContaining(`The work needs ${path}, which git ignores`)]);
  expect([await examine(), copies()]).toEqual([gaps, 2]);
});

test.for([
  ['the person’s file', { check: 'cat x.local', own: { 'x.local': '' } }, 0],
  ['dependencies and logs', { check: 'cat node_modules/a', made: { 'node_modules/a': '', 'a.log': '' } }, 0],
  ['a .env from its example', { check: 'test -f .env', files: { '.env.example': '' }, made: { '.env': '' } }, 0],
  ['what the usual build makes', { check: 'cat dist/a.js', files: BUILDS, made: { 'dist/a.js': '' } }, 0],
  ['what the check makes', { check: 'cat x.local || touch x.local', made: { 'x.local': '' } }, 1],
  ['what setup makes', { check: 'cat x.local', setup: 'touch x.local', made: { 'x.local': '' } }, 2],
  ['a check that no copy passes', { check: 'test -d .mission', made: { 'x.local': '' } }, 2],
])('nothing is held against %s', async ([, mission, count]) => {
  const { gaps, copies } = await examined(mission);
  expect([gaps, copies()]).toEqual([[], count]);
});

test('a clean copy has the person’s dotenv file and no other ignored one, and its setup leaves the project alone', async () => {
  const { gaps, root } = await examined({
    check: 'test -f .env',
    setup: 'test ! -e data && test ! -e node_modules && touch installed.local',
    own: { '.env': 'A=1\n', 'data/old': '', 'node_modules/a/.env': '' },
  });
  expect([gaps, existsSync(join(root, 'installed.local'))]).toEqual([[], false]);
});

test('what setup installs for Python reaches the checks, and not the environment that is active', async (context) => {
  needs(context, 'python3');
  const outer = join(scratch(), 'outer');
  runSync('python3', ['-m', 'venv', '--without-pip', outer], {});
  const packages = join(outer, 'lib', readdirSync(join(outer, 'lib'))[0], 'site-packages');
  writeTree(packages, { 'runner.py': '', 'shop.py': '' });
  const { gaps } = await examined({
    files: { 'install.py': 'import sysconfig\nopen(sysconfig.get_path("purelib") + "/fresh.py", "w")\n' },
    setup: 'python3 install.py && python3 -c "import fresh"',
    check: 'python3 -B -c "import runner"',
    env: { PATH: `${outer}/bin:${process.env.PATH}`, VIRTUAL_ENV: outer },
  });
  expect([gaps, readdirSync(packages).sort()]).toEqual([[], ['runner.py', 'shop.py']]);
});

test.for([
  ['cd /shop && npm ci', true],
  ['~/envs/shop/bin/pip install -e .', true],
  ['source /opt/env/bin/activate && pip install -e .', true],
  ['conda env update', true],
  ['/usr/bin/python3 -m venv .venv && .venv/bin/pip install -e .', false],
  ['cd shop && npm ci', false],
])('whether `%s` could reach outside a copy is %s', ([setup, isUnsafe]) => {
  expect(whyUnsafe(setup, '/shop') !== undefined).toBe(isUnsafe);
});

const feature = (id, more = {}) => ({ id, description: id, check: `check ${id}`, ...more });
const withSetup = (...features) => missionWith(planOf({ setup: 'install', features }), { allowedChecks: ['*'] });
const inCopies = (w) => w.world.ran.flatMap(({ command, folder }) => (folder === FOLDER ? [] : command));
const reopened = (w) => w.events().flatMap(({ type, feature }) => (type === 'reopened' ? feature : []));
const cleanCopyGaps = (w) => unprovenIn(w.m).flatMap(({ kind, text }) => (kind === 'clean-copy' ? text : []));

test('the feature that the failure names gets one chance, and the same tree is not tried twice', async () => {
  const w = await withSetup(feature('a'), feature('b'));
  w.world.run = (command) => (command === 'install' ? { code: 1, output: 'Error: src/a.js lacks clamp' } : {});
  for (const id of ['a', 'b']) await build(w, id);
  await w.stop();
  expect(w.statuses()).toEqual({ a: 'failed', b: 'completed' });
  await cooperate(w);
  expect([reopened(w), inCopies(w).filter((command) => command === 'install')]).toEqual([['a'], ['install']]);
  expect(cleanCopyGaps(w)).toEqual([expect.stringContaining('`install` fails: Error: src/a.js lacks clamp')]);
});

test('a side effect’s check is not run in the clean copy', async () => {
  const w = await withSetup(feature('a'), feature('b', { sideEffect: true }));
  await cooperate(w);
  expect(inCopies(w).slice(-2)).toEqual(['install', 'check a']);
});

test('with no copy, nobody is reopened and the mission is unproven', async () => {
  const w = await withSetup(feature('a'));
  w.ports.workspace.inCopy = async () => undefined;
  await cooperate(w);
  expect([reopened(w), cleanCopyGaps(w)]).toEqual([[], [expect.stringContaining('no copy')]]);
});
