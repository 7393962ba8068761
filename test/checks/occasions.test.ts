import { expect, test } from 'vitest';
import { projectNow, runChecks } from '../../src/app/checks/run-checks.ts';
import { planChecks } from '../../src/engine/checks/plan.ts';
import { resultOn } from '../../src/engine/mission/state/checks.ts';
import { isComplete } from '../../src/engine/mission/state/lifecycle.ts';
import { statusText } from '../../src/views/status.ts';
import { cooperate } from '../mission/cooperate.ts';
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
  const ran = [];
  for (const id of ['a', 'b'])
    for (const role of ['worker', 'validator']) {
      ran.push(await ranDuring(w, () => w.dispatch(role, [id])));
      w.edit(role === 'worker' ? `src/${id}.js` : `test/${id}.test.js`);
      ran.push(await ranDuring(w, () => w.reply(w.m.agents.leases[0], {})));
    }
  ran.push(await ranDuring(w, w.stop));
  expect(ran).toEqual(['a all', 'a all', '', 'a all', 'b', 'b all a', '', 'b all a', 'all a b']);
  expect(isComplete(w.m)).toBe(true);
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
  const plan = { commands: ['check other'], reuse: 'none', reopens: false };
  const { results } = await runChecks(w.ports, w.m, plan, { folder: '/copy', tree: 'mutant' });
  expect([results[0].outcome, w.world.ran]).toEqual(['fail', []]);
});
