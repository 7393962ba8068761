import { expect, test } from 'vitest';
import { outputFound } from '../../src/engine/checks/output-files.ts';
import { reviewPlan } from '../../src/engine/mission/schedule/plan-review.ts';
import { changedCheckScripts } from '../../src/engine/proof/weakening.ts';
import { planOf, world } from './world.ts';

const feature = (id, more = {}) => ({ id, description: id, check: `check ${id}`, ...more });
const TWO = planOf({ checks: ['check all'], features: [feature('a'), feature('b', { dependencies: ['a'] })] });
const offered = (w) =>
  w
    .step()
    .offers?.map(({ role, job, features }) => `${role} ${job} ${features}`)
    .join('; ');

function play(w, role, id, reply = {}, red?) {
  const { lease } = w.dispatch(role, [id]);
  if (red) w.edit(role === 'worker' ? `src/${id}.js` : `test/${id}.test.js`, red);
  return w.reply(lease, reply);
}

function finish(w, id) {
  play(w, 'worker', id, {}, []);
  play(w, 'validator', id);
}

test('a worker that a wrong test blocks gets a validator next, though `needs-tests` is spent', () => {
  const w = world(TWO);
  play(w, 'worker', 'a', { status: 'needs-tests' }, ['check a']);
  play(w, 'validator', 'a', { verdict: 'FAIL' });
  expect(play(w, 'worker', 'a', { status: 'needs-tests' }).refusal).toContain('"status":"blocked" with "testsNeeded"');
  w.reply(w.m.leases[0], { status: 'blocked', testsNeeded: 'The expected total is wrong' });
  expect(offered(w)).toBe('validator tests-first a');
  play(w, 'validator', 'a', {}, []);
  expect(offered(w)).toBe('worker build a');
});

test('words typed while an agent runs still pause the mission when it returns, unless no work is left', () => {
  const w = world(TWO);
  const interrupted = (role, id) => {
    const { lease } = w.dispatch(role, [id]);
    w.say('Pause after this one');
    w.stop();
    w.reply(lease, {});
    w.stop();
  };
  interrupted('worker', 'a');
  expect(w.m).toMatchObject({ paused: true, stalls: 0 });
  play(w, 'validator', 'a');
  play(w, 'worker', 'b');
  interrupted('validator', 'b');
  expect(w.m.completedAt).toBeDefined();
});

test('a finished feature that is reworded must be validated again', () => {
  const w = world(TWO);
  finish(w, 'a');
  w.commit([
    {
      type: 'planned',
      plan: { ...TWO, features: [{ ...TWO.features[0], description: 'a, with coupons' }, TWO.features[1]] },
    },
  ]);
  expect(offered(w)).toBe('validator judge a');
});

test('the red tests of a feature that the person left out go to a validator, and fail no other feature', () => {
  const w = world(TWO, { persistence: 'relentless', maxSteps: 99 });
  finish(w, 'a');
  w.edit('test/b.test.js', ['check b', 'check all']);
  while (w.step().kind === 'dispatch') play(w, w.step().offers[0].role, 'b', { status: 'blocked' });
  w.say('skip');
  w.stop();
  expect(w.statuses()).toEqual({ a: 'completed', b: 'skipped' });
  expect(offered(w)).toBe('validator revalidate a');
});

test('the worker after a FAIL answers for the mission-wide check that was red all along', () => {
  const w = world(planOf({ checks: ['check all'], features: [feature('a')] }));
  w.edit('README.md', ['check all']);
  play(w, 'worker', 'a');
  play(w, 'validator', 'a', { verdict: 'FAIL' });
  expect(play(w, 'worker', 'a').refusal).toContain('`check all` fails');
});

test('a check’s own output and a lock file are nobody’s stray, and output alone voids no PASS', () => {
  const w = world(planOf({ features: [feature('a')] }));
  const first = [{ path: 'junit.xml', kind: 'added', blob: 'x', added: 1, removed: 0 }];
  w.commit(outputFound(w.m, { first, rewritten: ['junit.xml'], second: [] }));
  play(w, 'worker', 'a');
  const { lease } = w.dispatch('validator', ['a']);
  for (const path of ['junit.xml', 'package-lock.json']) w.edit(path);
  expect(w.reply(lease, {}).how).toBe('PASS');
  w.edit('junit.xml');
  w.stop();
  expect(w.m).toMatchObject({ completedAt: expect.any(Number), outside: ['package-lock.json'] });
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

test('a file that appeared during one run of the checks is not their output: changing it voids the PASS', () => {
  const w = world(planOf({ features: [feature('a')] }));
  const made = [{ path: 'src/pay.js', kind: 'added', blob: 'x', added: 1, removed: 0 }];
  w.commit([{ type: 'checked', before: 't0', tree: 't0', after: 't0', made, results: [] }]);
  finish(w, 'a');
  w.edit('src/pay.js');
  w.stop();
  expect(offered(w)).toBe('validator revalidate a');
});

test('a feature cannot be reworded under its validator', () => {
  const w = world(TWO);
  play(w, 'worker', 'a');
  w.dispatch('validator', ['a']);
  const reworded = (index) => ({
    ...TWO,
    features: TWO.features.with(index, { ...TWO.features[index], description: 'More' }),
  });
  expect(reviewPlan(w.m, reworded(0)).refusals).toEqual([expect.stringContaining('A validator is judging a')]);
  expect(reviewPlan(w.m, reworded(1)).refusals).toEqual([]);
});

test.each(['blocked', 'killed'])('a shared check that a %s sibling left red counts against that sibling', (how) => {
  const w = world(
    planOf({ checks: ['check all'], features: ['a', 'b'].map((id) => feature(id, { files: [`src/${id}.js`] })) }),
  );
  const [a, b] = ['a', 'b'].map((id) => w.dispatch('worker', [id]).lease);
  w.edit('src/b.js', ['check all']);
  w.reply(a, {});
  if (how === 'killed') w.kill(b);
  else w.reply(b, { status: 'blocked' });
  expect(w.m.features.map(({ status, owed }) => [status, owed])).toEqual([
    ['implemented', []],
    ['failed', ['check all']],
  ]);
});

test('a check that fails and then passes on the same files is flagged', () => {
  const w = world(TWO);
  play(w, 'worker', 'a', {}, ['check a']);
  expect(w.m.flags).toEqual([]);
  w.red.clear();
  w.reply(w.m.leases[0], {});
  expect(w.m.flags).toEqual([{ text: expect.stringContaining('`check a` both passed and failed') }]);
});
