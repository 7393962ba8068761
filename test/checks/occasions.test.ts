import { expect, test } from 'vitest';
import { projectNow, runChecks } from '../../src/app/checks/run-checks.ts';
import { planChecks } from '../../src/engine/checks/plan.ts';
import { resultOn } from '../../src/engine/mission/state/checks.ts';
import { isComplete } from '../../src/engine/mission/state/lifecycle.ts';
import { statusText } from '../../src/views/status.ts';
import { build, cooperate } from '../mission/cooperate.ts';
import { missionWith, planOf } from '../mission/memory-mission.ts';
import { FOLDER } from '../mission/memory-ports.ts';

const feature = (id, more = {}) => ({ id, description: id, check: `check ${id}`, ...more });
const PLAN = planOf({ checks: ['check all'], features: [feature('a'), feature('b', { dependencies: ['a'] })] });

/** The commands that ran during `action`, without their common first word. */
async function ranDuring(w, action) {
  w.world.ran = [];
  await action();
  return w.world.ran.map(({ command }) => command.slice('check '.length)).join(' ');
}

test('each occasion runs its own checks, and none twice on the same files but the last', async () => {
  const w = await missionWith(PLAN);
  expect(w.world.ran.map(({ command }) => command)).toEqual(['check all']);
  const ran = [];
  for (const id of ['a', 'b'])
    for (const role of ['worker', 'validator']) {
      ran.push(await ranDuring(w, () => w.dispatch(role, [id])));
      w.edit(role === 'worker' ? `src/${id}.js` : `test/${id}.test.js`);
      ran.push(await ranDuring(w, () => w.reply(w.m.agents.leases[0], {})));
    }
  ran.push(await ranDuring(w, w.stop));
  expect(ran).toEqual(['a', 'a all', '', 'a all', 'b', 'b all', '', 'b all', 'all a b']);
  expect(isComplete(w.m)).toBe(true);
});

test.for([
  ['a file that its worker changed', 'src/a.js', 'b a'],
  ['a test that its validator wrote', 'test/a.test.js', 'b a'],
  ['a file that it claims', 'lib/a/more.js', 'b a'],
  ['a file that its check names', 'a', 'b a'],
  ['a file that both features claim', 'src/new.js', 'b'],
])('a handoff runs a finished feature’s check if the change is to its own: %s', async ([, path, ran]) => {
  const features = [feature('a', { files: ['src/**', 'lib/a'] }), feature('b', { files: ['src/**'] })];
  const w = await missionWith(planOf({ features }));
  await build(w, 'a');
  const { lease } = await w.dispatch(path.startsWith('test/') ? 'validator' : 'worker', ['b']);
  w.edit(path);
  expect(await ranDuring(w, () => w.reply(lease, {}))).toBe(ran);
});

test('after a change from outside, every finished feature’s check runs before the next agent', async () => {
  const w = await missionWith(PLAN);
  await build(w, 'a');
  w.edit('src/persons.js');
  expect(await ranDuring(w, () => w.dispatch('worker', ['b']))).toBe('b all a');
});

test('a slow mission-wide check runs for the baseline, after every eight features, and at the end', async () => {
  const ids = Array.from({ length: 20 }, (_, index) => `f${index}`);
  const finishedAtEachRun = [];
  let finished = 0;
  const run = (command) => {
    if (command !== 'check slow') return {};
    finishedAtEachRun.push(finished);
    return { ms: 60_000 };
  };
  const w = await missionWith(planOf({ checks: ['check slow'], features: ids.map((id) => feature(id)) }), {}, { run });
  for (const id of ids) {
    await build(w, id);
    finished += 1;
  }
  await w.stop();
  expect([finishedAtEachRun, isComplete(w.m)]).toEqual([[0, 8, 16, 20], true]);
});

test('a quick check that a worker makes hang is still run at its next try', async () => {
  const w = await missionWith(PLAN);
  const { lease } = await w.dispatch('worker', ['a']);
  w.edit('src/a.js');
  w.world.run = (command) => command === 'check all' && { code: null, timedOut: true, ms: 3_600_000 };
  for (const _ of [1, 2]) expect((await w.reply(lease, {})).refusal).toContain('checkTimeoutSeconds');
});

test.for(['another tree', 'the same tree'])('a failing run elsewhere, on %s, disturbs nothing', async (which) => {
  const w = await missionWith(PLAN);
  for (const role of ['worker', 'validator']) await w.reply((await w.dispatch(role, ['a'])).lease, {});
  const before = w.m;
  const tree = which === 'another tree' ? 'mutant' : (await projectNow(w.ports)).tree;
  const plan = planChecks(before, { kind: 'dispatch', features: ['a'] });
  const runInCopy = () => runChecks(w.ports, w.m, plan, { folder: '/copy', tree });

  w.world.red = new Set(['check a']);
  w.world.ran = [];
  const { results } = await runInCopy();
  w.world.red.clear();
  expect(results.map(({ outcome }) => outcome)).toEqual(['fail', 'pass']);
  expect(w.world.ran.map(({ folder }) => folder)).toEqual(['/copy', '/copy']);
  expect(resultOn(w.m, 'check a', tree, 'elsewhere')?.outcome).toBe('fail');
  expect(await ranDuring(w, runInCopy)).toBe('');

  expect({ ...w.m, checks: w.m.checks.project }).toEqual({ ...before, checks: before.checks.project });
  expect(statusText(w.m, 0, undefined)).toBe(statusText(before, 0, undefined));
  await cooperate(w);
  expect(new Set(w.world.ran.map(({ folder }) => folder))).toEqual(new Set([FOLDER]));
  expect(w.m.findings.flags).toEqual([]);
});

test('a check that the person has not approved runs nowhere', async () => {
  const w = await missionWith(PLAN);
  w.world.ran = [];
  const plan = { commands: ['check other'], reuse: 'none', reopens: false };
  const { results } = await runChecks(w.ports, w.m, plan, { folder: '/copy', tree: 'mutant' });
  expect([results[0].outcome, w.world.ran]).toEqual(['fail', []]);
});
