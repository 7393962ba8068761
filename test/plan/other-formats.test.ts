import { expect, test } from 'vitest';
import { legacyPlan } from '../../src/engine/plan/legacy.ts';
import { accepted, problemsOf } from './plans.ts';

const phase = (id, more = {}) => ({ id, name: `Do ${id}`, done_when: `${id} is done`, check: null, ...more });
const flow = (phases, more = {}) => ({ goal: 'Ship', phases, ...more });
const dependencies = ({ plan }) =>
  Object.fromEntries(plan.features.map((feature) => [feature.id, feature.dependencies]));

test("a flow's phases run in order unless depends_on is given", () => {
  const phases = [phase('a'), phase('b'), phase('c', { depends_on: [] }), phase('d', { depends_on: ['a'] })];
  expect(dependencies(accepted(flow(phases)))).toEqual({ a: [], b: ['a'], c: [], d: ['a'] });
});

test("a flow's keys and limits become Mission's, and those not applied are named", () => {
  const phases = [
    phase('a', { check: 'x', loop: { max_iterations: 3, until: 'y' }, dynamic: true }),
    phase('b', { side_effect: true }),
  ];
  const limits = {
    max_blocks_per_session: 6,
    max_restarts: 0,
    max_total_minutes: 90,
    max_jev_calls: 7,
    hang_minutes: 2,
  };
  const { plan, settings, notes } = accepted(
    flow(phases, {
      flow_version: 3,
      mode: 'warn',
      limits: { ...limits, confidence: {} },
      privacy: { send_diff: true },
    }),
  );
  expect(plan).toMatchObject({
    goal: 'Ship',
    version: '3',
    features: [
      { description: 'Do a', doneWhen: 'a is done', check: 'x', loop: { maxIterations: 3, until: 'y' }, dynamic: true },
      { sideEffect: true },
    ],
  });
  expect(settings).toEqual({
    maxBlocksPerSession: 6,
    maxRestarts: 0,
    maxDurationMinutes: 90,
    maxJevCalls: 7,
    hangMinutes: 2,
    jev: { mode: 'warn' },
  });
  expect(notes.map((note) => note.split(' was not applied')[0])).toEqual(['privacy', 'limits.confidence']);
});

test("a flow's handler stands outside the order of the phases", () => {
  const result = accepted(flow([phase('test', { on_fail: 'debug' }), phase('debug'), phase('docs')]));
  expect(dependencies(result)).toEqual({ test: [], debug: [], docs: ['test'] });
  expect(result.plan.features[0].onFail).toBe('debug');
});

test('an on_fail back to an ordinary phase is reported, and does not get that phase skipped', () => {
  const result = accepted(flow([phase('build'), phase('test', { on_fail: 'build' })]));
  expect(dependencies(result)).toEqual({ build: [], test: ['build'] });
  expect(result.plan.features[1].onFail).toBeUndefined();
  expect(result.notes).toEqual([expect.stringContaining('on_fail of "test" was not applied')]);
});

test("a flow's faults are told in its own keys", () => {
  expect(problemsOf(flow([phase('a', { depends_on: ['b'] })]))).toContain('line 9, phases[0].depends_on: no feature');
  expect(problemsOf(flow([phase('a', { on_fail: 'b' })]))).toContain('phases[0].on_fail: no feature');
  expect(problemsOf(flow([phase('a', { onfail: 'b' })]))).toContain('Did you mean "on_fail"?');
  expect(problemsOf(flow([phase('a')], { limits: { hang_minutes: -1 } }))).toContain('limits.hang_minutes: found -1');
});

test("the Python plugin's features become a plan, from a list or an object", () => {
  const features = [
    { id: 1, description: 'First', status: 'completed', handoff: { summary: 'x' } },
    { id: 'the second', description: 'Second', dependencies: [1, 'gone'], priority: 2 },
  ];
  const expected = [
    { id: '1', description: 'First', dependencies: [], kind: 'work' },
    { id: 'the-second', description: 'Second', dependencies: ['1'], kind: 'work' },
  ];
  expect(legacyPlan(JSON.stringify(features)).features).toEqual(expected);
  expect(legacyPlan(JSON.stringify({ features, note: 'x' })).features).toEqual(expected);
});

test.each(['', '{', '[]', '{"features": 1}', '[{"id": "a", "dependencies": ["a"]}]'])('%j offers no plan', (text) => {
  expect(legacyPlan(text)).toBeUndefined();
});
