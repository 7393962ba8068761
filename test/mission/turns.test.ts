import { expect, test } from 'vitest';
import { update } from '../../src/app/mission/transact.ts';
import { outputFound } from '../../src/engine/checks/output-files.ts';
import { reviewPlan } from '../../src/engine/mission/schedule/plan-review.ts';
import { statusOf } from '../../src/engine/mission/state/feature.ts';
import { isComplete } from '../../src/engine/mission/state/lifecycle.ts';
import { unprovenIn } from '../../src/engine/proof/unproven.ts';
import { changedCheckScripts } from '../../src/engine/proof/weakening.ts';
import { missionWith, planOf } from './memory-mission.ts';

const feature = (id, more = {}) => ({ id, description: id, check: `check ${id}`, ...more });
const TWO = planOf({ checks: ['check all'], features: [feature('a'), feature('b', { dependencies: ['a'] })] });
const offered = (w) =>
  w
    .step()
    .offers?.map(({ role, job, features }) => `${role} ${job} ${features}`)
    .join('; ');

async function play(w, role, id, reply = {}, red?) {
  const { lease } = await w.dispatch(role, [id]);
  if (red) w.edit(role === 'worker' ? `src/${id}.js` : `test/${id}.test.js`, red);
  return w.reply(lease, reply);
}

async function finish(w, id) {
  await play(w, 'worker', id, {}, []);
  await play(w, 'validator', id);
}

test('a worker that a wrong test blocks gets a validator next, though `needs-tests` is spent', async () => {
  const w = await missionWith(TWO);
  await play(w, 'worker', 'a', { status: 'needs-tests' }, ['check a']);
  await play(w, 'validator', 'a', { verdict: 'FAIL' });
  expect((await play(w, 'worker', 'a', { status: 'needs-tests' })).refusal).toContain(
    '"status":"blocked" with "testsNeeded"',
  );
  await w.reply(w.m.agents.leases[0], { status: 'blocked', testsNeeded: 'The expected total is wrong' });
  expect(offered(w)).toBe('validator tests-first a');
  await play(w, 'validator', 'a', {}, []);
  expect(offered(w)).toBe('worker build a');
});

test('a request for tests outlasts a worker that was dispatched ahead of them, unless it hands off', async () => {
  const w = await missionWith(TWO);
  await play(w, 'worker', 'a', { status: 'blocked', testsNeeded: 'The expected total is wrong' });
  await w.kill((await w.dispatch('worker', ['a'])).lease);
  expect(offered(w)).toBe('validator tests-first a');
  await play(w, 'worker', 'a', { status: 'blocked' });
  expect(offered(w)).toBe('worker build a');
});

test('words typed while an agent runs still pause the mission when it returns, unless no work is left', async () => {
  const w = await missionWith(TWO);
  const interrupted = async (role, id) => {
    const { lease } = await w.dispatch(role, [id]);
    await w.say('Pause after this one', 'conversation');
    await w.stop();
    await w.reply(lease, {});
    await w.stop();
  };
  await interrupted('worker', 'a');
  expect(w.m).toMatchObject({ conversation: { paused: true }, gates: { stalls: 0 } });
  await play(w, 'validator', 'a');
  await play(w, 'worker', 'b');
  await interrupted('validator', 'b');
  expect(isComplete(w.m)).toBe(true);
});

test('a finished feature that is reworded must be validated again', async () => {
  const w = await missionWith(TWO);
  await finish(w, 'a');
  await w.plan({ ...TWO, features: [{ ...TWO.features[0], description: 'a, with coupons' }, TWO.features[1]] });
  expect(offered(w)).toBe('validator judge a');
});

test('the red tests of a feature that the person left out go to a validator, and fail no other feature', async () => {
  const w = await missionWith(TWO, { persistence: 'relentless', maxSteps: 99 });
  await finish(w, 'a');
  w.edit('test/b.test.js', ['check b', 'check all']);
  while (w.step().kind === 'dispatch') await play(w, w.step().offers[0].role, 'b', { status: 'blocked' });
  await w.say('skip');
  await w.stop();
  expect(w.statuses()).toEqual({ a: 'completed', b: 'skipped' });
  expect(offered(w)).toBe('validator revalidate a');
});

test('the worker after a FAIL answers for the mission-wide check that was red all along', async () => {
  const w = await missionWith(planOf({ checks: ['check all'], features: [feature('a')] }));
  w.edit('README.md', ['check all']);
  await play(w, 'worker', 'a');
  await play(w, 'validator', 'a', { verdict: 'FAIL' });
  expect((await play(w, 'worker', 'a')).refusal).toContain('`check all` fails');
});

test('a check’s own output and a lock file are nobody’s stray, and output alone voids no PASS', async () => {
  const w = await missionWith(planOf({ features: [feature('a')] }));
  const first = [{ path: 'junit.xml', kind: 'added', blob: 'x', added: 1, removed: 0 }];
  await update(w.ports, (m) => outputFound(m, { first, rewritten: ['junit.xml'], second: [] }));
  await play(w, 'worker', 'a');
  const { lease } = await w.dispatch('validator', ['a']);
  for (const path of ['junit.xml', 'package-lock.json']) w.edit(path);
  await w.reply(lease, {});
  expect(w.m.agents.runs.at(-1).outcome).toEqual({ kind: 'pass' });
  w.edit('junit.xml');
  await w.stop();
  expect([isComplete(w.m), w.m.workspace.outside]).toEqual([true, ['package-lock.json']]);
});

test('a changed script that a check runs is flagged, and a file that it only reads is not', () => {
  const changes = ['check.sh', 'scripts/verify.py', 'src/a.js'].map((path) => ({ path, kind: 'modified' }));
  const flags = changedCheckScripts(
    changes,
    ['./check.sh a', 'cd . && python3 scripts/verify.py', 'grep good src/a.js'],
    () => false,
  );
  expect(flags).toEqual([
    'check.sh, which a check runs, was modified.',
    'scripts/verify.py, which a check runs, was modified.',
  ]);
});

test('a file that appeared during one run of the checks is not their output: changing it voids the PASS', async () => {
  const w = await missionWith(planOf({ features: [feature('a')] }));
  w.world.onCheck = () => {
    w.edit('src/pay.js');
    w.world.onCheck = () => {};
  };
  await finish(w, 'a');
  expect(w.m.workspace.madeByChecks).toEqual(['src/pay.js']);
  w.edit('src/pay.js');
  await w.stop();
  expect(offered(w)).toBe('validator revalidate a');
});

test('a feature cannot be reworded under its validator', async () => {
  const w = await missionWith(TWO);
  await play(w, 'worker', 'a');
  await w.dispatch('validator', ['a']);
  const reworded = (index) => ({
    ...TWO,
    features: TWO.features.with(index, { ...TWO.features[index], description: 'More' }),
  });
  expect(reviewPlan(w.m, reworded(0)).refusals).toEqual([expect.stringContaining('A validator is judging a')]);
  expect(reviewPlan(w.m, reworded(1)).refusals).toEqual([]);
});

test.each(['blocked', 'killed'])(
  'a shared check that a %s sibling left red counts against that sibling',
  async (how) => {
    const w = await missionWith(
      planOf({ checks: ['check all'], features: ['a', 'b'].map((id) => feature(id, { files: [`src/${id}.js`] })) }),
    );
    const { lease: a } = await w.dispatch('worker', ['a']);
    const { lease: b } = await w.dispatch('worker', ['b']);
    w.edit('src/b.js', ['check all']);
    await w.reply(a, {});
    if (how === 'killed') await w.kill(b);
    else await w.reply(b, { status: 'blocked' });
    expect(w.m.features.map((feature) => [statusOf(feature), feature.extraChecks])).toEqual([
      ['implemented', []],
      ['failed', ['check all']],
    ]);
  },
);

test('a check that fails and then passes on the same files is not called flaky', async () => {
  const w = await missionWith(TWO);
  await play(w, 'worker', 'a', {}, ['check a']);
  w.world.red.clear();
  await w.reply(w.m.agents.leases[0], {});
  expect([w.statuses().a, unprovenIn(w.m).filter(({ kind }) => kind === 'flaky')]).toEqual(['implemented', []]);
});

test('without the phase lock, a validator is offered beside a worker, until a PASS has been set aside there', async () => {
  const plan = planOf({
    checks: ['check all'],
    features: ['a', 'b'].map((id) => feature(id, { files: [`src/${id}.js`] })),
  });
  const besideWorker = async (settings) => {
    const w = await missionWith(plan, settings);
    const { lease } = await w.dispatch('worker', ['b']);
    await play(w, 'worker', 'a', {}, []);
    return { w, lease };
  };
  expect((await besideWorker({})).w.step()).toEqual({ kind: 'wait' });
  const { w, lease } = await besideWorker({ strictPhaseLock: false });
  expect(offered(w)).toBe('validator judge a');
  await play(w, 'validator', 'a', {}, ['check all']);
  expect([w.step(), (await w.dispatch('validator', ['a'])).refusal]).toEqual([
    { kind: 'wait' },
    { kind: 'checks-unsettled' },
  ]);
  w.edit('src/b.js', []);
  await w.reply(lease, {});
  expect(offered(w)).toBe('validator judge a,b');
});
