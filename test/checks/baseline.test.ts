import { describe, expect, test } from 'vitest';
import { dispatch } from '../../src/app/mission/dispatch.ts';
import { acceptPlan, proposePlan } from '../../src/app/mission/plan.ts';
import { update } from '../../src/app/mission/transact.ts';
import { isListed } from '../../src/engine/checks/old-failures.ts';
import { latestCheck } from '../../src/engine/mission/state/checks.ts';
import { isComplete } from '../../src/engine/mission/state/lifecycle.ts';
import { firstProgram } from '../../src/engine/shell/first-program.ts';
import { nextLine } from '../../src/views/next-line.ts';
import { statusText } from '../../src/views/status.ts';
import { summaryPage } from '../../src/views/summary.ts';
import { build, cooperate } from '../mission/cooperate.ts';
import { missionWith, planOf } from '../mission/memory-mission.ts';

const plan = (more = {}, own = 'check a') =>
  planOf({ checks: ['suite'], features: [{ id: 'a', description: 'a', check: own }], ...more });

/** What `go test -v` prints. A test with a message fails with it. */
function goTest(tests: Record<string, string>) {
  const fails = Object.values(tests).some(Boolean);
  const each = Object.entries(tests).map(([name, message]) =>
    [
      `=== RUN   ${name}`,
      ...(message ? [`    a_test.go:9: ${message}`] : []),
      `--- ${message ? 'FAIL' : 'PASS'}: ${name} (0.00s)`,
    ].join('\n'),
  );
  const end = fails ? 'FAIL\nFAIL\tshop\t0.01s\nFAIL' : 'PASS\nok  \tshop\t0.01s';
  return { code: fails ? 1 : 0, output: `${each.join('\n')}\n${end}\n` };
}

const OLD = { TestFine: '', TestOld: 'got 1, want 2' };
const suite = (tests, commands = ['suite']) => ({ run: (command) => commands.includes(command) && goTest(tests) });
const question = (w) => w.m.conversation.questions[0];
const concernsOf = async (w, next) => (await proposePlan(w.ports, 'write', next)).consent.concerns;

describe('a test that fails before the mission', () => {
  test('is told to the planner and the agents, blamed on none, and put to the person once, by name', async () => {
    const w = await missionWith(plan(), {}, suite(OLD));
    expect(nextLine(w.m, 0)).toMatch(/These tests fail before any work: ".*TestOld".*knownFailures.*Next: dispatch/s);
    await build(w, 'a');
    expect(nextLine(w.m, 0)).not.toContain('TestOld');
    await w.stop();
    expect([isComplete(w.m), question(w).text]).toEqual([false, expect.stringContaining('TestOld')]);
    await w.say('yes');
    expect(await cooperate(w)).toEqual([]);
    expect(summaryPage(w.m, [])).toMatch(/TestOld \(you agreed to leave it\)/);
  });

  test('needs no question if the plan lists it, which takes approval only once work has begun', async () => {
    const w = await missionWith(plan(), {}, suite(OLD));
    expect(await concernsOf(w, plan({ knownFailures: ['TestOld'] }))).toEqual([]);
    await w.plan(plan({ knownFailures: ['TestOld'] }));
    expect(w.world.ran).toHaveLength(1);
    await build(w, 'a');
    const more = plan({ knownFailures: ['TestOld', 'TestFine'] });
    expect(await concernsOf(w, more)).toEqual(['The new plan would leave these tests failing: "TestFine"']);
    await w.plan(plan({ knownFailures: ['TestOld'] }));
    expect(await cooperate(w)).toEqual([]);
    expect(summaryPage(w.m, [])).toMatch(/TestOld \(in the plan’s knownFailures\)/);
  });

  test('is mended by a worker if the person says no', async () => {
    const w = await missionWith(plan(), {}, suite(OLD));
    await build(w, 'a');
    await w.stop();
    await w.say('no');
    const { brief, grant } = await dispatch(w.ports, 'again', { role: 'worker', features: ['a'] });
    expect(brief).toMatch(/TestOld.*the person wants it mended/s);
    expect((await w.reply(grant, {})).refusal).toContain('TestOld');
    Object.assign(w.world, suite({ ...OLD, TestOld: '' }));
    expect(await cooperate(w)).toEqual([]);
    expect(summaryPage(w.m, [])).not.toContain('and still do\n');
  });

  test.for([
    ['a new failure beside it', { ...OLD, TestFine: 'got 3' }, /What counts: ".*TestFine"\. Leave these.*TestOld/],
    ['its failing in another way', { ...OLD, TestOld: 'got 7, want 2' }, /got 7/],
  ])('does not hide %s, even if the plan lists both', async ([, tests, refusal]) => {
    const w = await missionWith(plan({ knownFailures: ['TestOld', 'TestFine'] }), {}, suite(OLD));
    const { lease } = await w.dispatch('worker', ['a']);
    w.edit('src/a.js');
    Object.assign(w.world, suite(tests));
    expect((await w.reply(lease, {})).refusal).toMatch(refusal);
  });

  test('may fail in a new way while other features are to come, and not after the last', async () => {
    const features = ['a', 'b'].map((id) => ({ id, description: id, check: `check ${id}` }));
    const w = await missionWith(plan({ features }), {}, suite(OLD));
    Object.assign(w.world, suite({ ...OLD, TestOld: 'now lacks only b' }));
    await build(w, 'a');
    await expect(build(w, 'b')).rejects.toThrow('now lacks only b');
  });

  test('counts in a feature’s own check, which says what to mend, unless the plan lists it', async () => {
    const world = suite(OLD, ['suite', 'check a']);
    await expect(build(await missionWith(plan(), {}, world), 'a')).rejects.toThrow(/TestOld.*knownFailures/s);
    expect(await cooperate(await missionWith(plan({ knownFailures: ['TestOld'] }), {}, world))).toEqual([]);
  });

  test('is excused where the feature’s check is the whole suite, unless nothing in that passes', async () => {
    expect(await cooperate(await missionWith(plan({}, 'suite'), {}, suite(OLD)))).toEqual(['old-failures']);
    const w = await missionWith(plan({}, 'suite'), {}, suite({ TestOld: 'not built' }));
    await expect(build(w, 'a')).rejects.toThrow('`suite` fails');
  });

  test.for([
    ['tests/test_cart.py::TestCart::test_total', 'test_total', true],
    ['tests/test_cart.py::TestCart::test_total', 'tests/test_cart.py', true],
    ['tests/test_cart.py::test_total[2]', 'test_total', true],
    ['tests/test_cart.py::test_total_tax', 'test_total', false],
    ['tests/test_cart.py::test_total', 'total', false],
    ['test/a.test.js > cart > adds tax', 'adds tax', true],
    ['test/a.test.js > cart > adds tax', 'cart', true],
    ['test/a.test.js > cart > adds tax', 'adds', false],
  ])('%s is listed by %s: %s', ([name, given, is]) => {
    expect(isListed({ planning: { plan: { knownFailures: [given] } } }, name)).toBe(is);
  });
});

describe('a check that no agent could make pass', () => {
  const failsWith = (command, run) => ({ run: (given) => given === command && run });
  const NO_SCRIPT = { code: 1, output: 'npm error Missing script: "tests"' };

  test.for([
    ['a missing program', plan({}, 'the cart works'), { missing: ['the'] }, 'the: command not found'],
    ['a watch flag', plan({}, 'npx jest --watch'), {}, 'never ends'],
    ['a script that watches', plan(), failsWith('suite', { code: null, watching: true }), 'never ends'],
    ['a missing script', plan(), failsWith('suite', NO_SCRIPT), 'Missing script'],
    ['a script’s missing program', plan(), failsWith('suite', { code: 127, output: 'sh: 1: jest: not found' }), 'jest'],
  ])('goes back to the planner, who may replace it unasked: %s', async ([, first, world, why]) => {
    const w = await missionWith(first, {}, world);
    expect(nextLine(w.m, 0)).toMatch(new RegExp(`Next: write the plan.*${why}`));
    expect((await w.dispatch('worker', ['a'])).refusal).toEqual({ kind: 'unusable-check' });
    const mended = first.checks[0] === w.m.baseline.faults[0].command ? plan({ checks: ['other'] }) : plan();
    expect(await concernsOf(w, mended)).toEqual([]);
    await w.plan(mended);
    expect(await cooperate(w)).toEqual([]);
  });

  test('is found at the feature’s dispatch if only running it shows that', async () => {
    const w = await missionWith(plan(), {}, failsWith('check a', NO_SCRIPT));
    expect((await w.dispatch('worker', ['a'])).refusal).toEqual({ kind: 'unusable-check' });
    expect(w.step().kind).toBe('mend-checks');
  });

  test('stands if a feature is to provide it: by its files, or because the planner keeps it', async () => {
    const adds = plan({ features: [{ id: 'a', description: 'a', files: ['package.json'] }] });
    expect((await missionWith(adds, {}, failsWith('suite', NO_SCRIPT))).step().kind).toBe('dispatch');
    const w = await missionWith(plan(), {}, { missing: ['suite'] });
    await w.plan(plan());
    expect(w.step().kind).toBe('dispatch');
  });

  test('goes to the person if the planner keeps one that watches, and the question ends with a mended plan', async () => {
    const w = await missionWith(plan({}, 'npx jest --watch'));
    await w.plan(plan({}, 'npx jest --watch'));
    expect(question(w).kind).toBe('unusable-check');
    await w.plan(plan());
    expect([question(w), w.step().kind]).toEqual([undefined, 'dispatch']);
  });

  const TOO_SLOW = failsWith('suite', { code: null, timedOut: true, ms: 3_600_000 });

  test('that is too slow costs one question, which names the setting, and runs again under a higher one', async () => {
    const w = await missionWith(plan(), {}, TOO_SLOW);
    expect(await concernsOf(w, plan({ checks: ['part'] }))).toHaveLength(1);
    await w.plan(plan());
    await w.stop();
    expect(question(w).text).toContain('mission config checkTimeoutSeconds=14400');
    w.ports.settings.of().checkTimeoutSeconds = 14_400;
    Object.assign(w.world, suite(OLD));
    await w.say('yes');
    expect(await cooperate(w)).toEqual(['old-failures']);
  });

  test('that stays too slow fails no feature', async () => {
    const w = await missionWith(plan(), {}, TOO_SLOW);
    await w.stop();
    await w.say('yes');
    await build(w, 'a');
    for (const _ of [1, 2]) await w.stop();
    expect([w.statuses(), question(w).kind]).toEqual([{ a: 'completed' }, 'unusable-check']);
  });

  test('is the worker’s fault once it has run well', async () => {
    const w = await missionWith(plan());
    const { lease } = await w.dispatch('worker', ['a']);
    w.edit('package.json');
    Object.assign(w.world, failsWith('suite', NO_SCRIPT));
    expect((await w.reply(lease, {})).refusal).toContain('Missing script');
    expect(w.m.baseline.faults).toEqual([]);
  });

  test.for([
    ['npm test', 'npm'],
    ['CI=1 pytest -q | tail -3 && ruff check', 'pytest'],
    ['cd web && yarn test', 'cd'],
    ['The cart adds up', 'The'],
    ['./test.sh', undefined],
    ['$RUNNER test', undefined],
    ['PATH=bin:$PATH tool', undefined],
    ['pnpm test || npm test', undefined],
    ['t() { true; }; t', undefined],
  ])('`%s` needs the program %s', ([command, program]) => expect(firstProgram(command)).toBe(program));
});

test('a check that fails in no named test is told to the planner, who may go on', async () => {
  const w = await missionWith(plan(), {}, { red: new Set(['suite']) });
  expect(nextLine(w.m, 0)).toMatch(/`suite` fails before any work: Error: suite.*mend the plan.*Next: dispatch/s);
});

test('the status names the check that the baseline is running', async () => {
  const w = await missionWith(plan());
  const shown = [];
  w.world.onCheck = () => shown.push(statusText(w.m, 0, undefined).split('\n').at(-1));
  await w.plan(plan({ checks: ['suite', 'lint', 'types'] }));
  expect(shown).toEqual(['Now running `lint` for the baseline.', 'Now running `types` for the baseline.']);
  expect(statusText(w.m, 0, undefined)).not.toContain('Now running');
});

test('a plan that another process took from the file first still gets its baseline, and its answer', async () => {
  const w = await missionWith(plan());
  const next = plan({ checks: ['suite', 'lint'] });
  w.ports.approvals.approve(next.checks);
  await proposePlan(w.ports, 'write', next);
  await update(w.ports, () => [{ type: 'planned', plan: next }]);
  expect(await acceptPlan(w.ports, 'another write')).toBeUndefined();
  expect(latestCheck(await acceptPlan(w.ports, 'write'), 'lint').result.outcome).toBe('pass');
});
