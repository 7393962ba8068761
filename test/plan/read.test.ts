import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checksOf, planSchema } from '../../src/engine/plan/plan.ts';
import { readPlan } from '../../src/engine/plan/read.ts';
import { accepted, decision, planOf, problemsOf, read, work } from './plans.ts';

const after = (id, ...dependencies) => work(id, { dependencies });
const chain = (size) => Array.from({ length: size }, (_, at) => (at ? after(`f${at}`, `f${at - 1}`) : work('f0')));

test("only id and description are needed, and the engine's own fields are ignored", () => {
  expect(
    planOf([work('a', { status: 'completed', assignee: null, handoff: {}, check: null, files: [] })]),
  ).toStrictEqual({
    checks: [],
    features: [{ id: 'a', description: 'Build a', dependencies: [], kind: 'work' }],
  });
});

test('an accent names the same feature however it was typed', () => {
  const { features } = planOf([work('cafe\u0301'), after('b', 'café')]);
  expect([features[0].id, features[1].dependencies]).toEqual(['café', ['café']]);
});

test('Windows separators and a leading ./ leave globs that match', () => {
  const { features } = planOf([work('a', { files: ['src\\cart\\*.js', './b.js', 'app/\\[id\\].js'] })]);
  expect(features[0].files).toEqual(['src/cart/*.js', 'b.js', 'app/\\[id\\].js']);
});

test('the targets of routes wait for their decision', () => {
  const { features } = planOf([decision('d', { one: { to: 'a' }, none: { to: [] } }), work('a')]);
  expect(features[0]).toMatchObject({ description: 'Which?', routes: { one: { to: ['a'] }, none: { to: [] } } });
  expect(features[1].dependencies).toEqual(['d']);
});

test('checksOf lists each command once', () => {
  const features = [work('a', { check: 'x', loop: { maxIterations: 2, until: 'z' } }), work('b', { check: 'y' })];
  expect(checksOf(planOf({ checks: ['x'], features }))).toEqual(['x', 'z', 'y']);
});

test('settings are passed on, but user-only ones are refused', () => {
  expect(accepted({ settings: { maxSteps: 9 }, features: [work('a')] }).settings).toEqual({ maxSteps: 9 });
  expect(problemsOf({ settings: { allowedChecks: ['*'] }, features: [work('a')] })).toContain(
    'line 3, settings.allowedChecks: a plan cannot set this',
  );
});

test.each([
  ['a duplicate id', [work('a'), work('A')], 'line 8, features[1].id: duplicate id "A", first at line 3'],
  ['an unknown dependency', [work('cart'), after('b', 'carts')], 'no feature has the id "carts". Did you mean "cart"?'],
  ['a misspelt key', [work('a', { done_when: 'x' })], 'features[0].done_when: unknown key. Did you mean "doneWhen"?'],
  ['no description', [{ id: 'a' }], 'features[0].description: missing'],
  ['no features', [], 'features: is empty'],
  ['a bare list', '[]', 'a plan is an object'],
  ['a later schema', { schemaVersion: 2, features: [work('a')] }, 'update Mission'],
  ['a version that JSON would round', '{"version": 1.10, "features": []}', 'write the version as text'],
  ['a cycle', [after('a', 'b'), after('b', 'a')], '"a" depends on "b", "b" depends on "a"'],
  ['a feature that needs itself', [after('a', 'a')], 'names itself'],
  [
    'a route back',
    [work('a'), decision('d', { again: { to: 'a' } }, { dependencies: ['a'] })],
    '"a" is on a route of "d"',
  ],
  ['a route to nowhere', [decision('d', { x: { to: 'gone' } })], 'routes.x.to: no feature has the id "gone"'],
  ['a route that is never taken', [decision('d', { unclear: { to: [] } })], 'labelled "uncertain"'],
  ['a decision with nothing to pick', [decision('d', { uncertain: { to: [] } })], 'needs routes'],
  ['routes without a decision', [work('a', { routes: {} })], '"kind": "decision"'],
  ['a checkpoint with no question', [{ id: 'c', kind: 'checkpoint' }], 'question: missing'],
  ['a checkpoint with a check', [work('c', { kind: 'checkpoint', check: 'x' })], 'a checkpoint feature has no check'],
  ['a dependency on a handler', [work('a', { onFail: 'h' }), work('h'), after('b', 'h')], '"h" is an onFail handler'],
  [
    'a route to a handler',
    [work('a', { onFail: 'h' }), work('h'), decision('d', { x: { to: 'h' } })],
    'onFail handler',
  ],
  [
    'a handler that waits on its caller',
    [work('a', { onFail: 'h' }), after('b', 'a'), after('h', 'b')],
    '"a" on failure calls "h"',
  ],
  [
    'a decision as a handler',
    [work('a', { onFail: 'd' }), decision('d', { x: { to: [] } })],
    'Make the handler a group',
  ],
  ['handlers in a circle', [work('a', { onFail: 'b' }), work('b', { onFail: 'a' })], 'a cycle'],
  [
    'a child that needs its parent',
    [work('p'), work('c', { parent: 'p', dependencies: ['p'] })],
    'waits for its part "c"',
  ],
  ['a parent that needs its child', [after('p', 'c'), work('c', { parent: 'p' })], '"c" is part of "p"'],
  ['a child of a decision', [decision('p', { x: { to: [] } }), work('c', { parent: 'p' })], 'has no parts'],
  ['an empty group', [work('g', { kind: 'group' })], 'this group is empty'],
  ['a side effect in a loop', [work('a', { sideEffect: true, loop: { maxIterations: 2, until: 'x' } })], 'cannot loop'],
  ['files outside the project', [work('a', { files: ['../x'] })], 'files[0]: "../x" is not a path from'],
])('%s is refused with its place and mend', (_, plan, problem) => {
  expect(problemsOf(plan)).toContain(problem);
});

test.each([
  'a,b',
  'a b',
  '../a',
  'a/../b',
  '/a',
  'a\\b',
  '.',
  'a.',
  '__proto__',
  'constructor',
  'unclear',
  'a\u001b[2J',
])('%j cannot be an id', (id) => expect(problemsOf([work(id)])).toMatch(/^line 4, features\[0\]\.id: \P{Cc}+$/u));

test('a graph 5,000 deep is read, its cycle is told briefly, and one more feature is refused', () => {
  expect(planOf(chain(5000)).features).toHaveLength(5000);
  expect(problemsOf([after('f0', 'f4999'), ...chain(5000).slice(1)])).toMatch(
    /^.{1,200}a cycle.{1,200}4993 more.{1,200}$/,
  );
  expect(problemsOf(chain(5001))).toContain('at most 5000 features');
});

describe('include', () => {
  const including = (path) => ({ features: [{ id: 'g', include: path }] });

  test('makes a group of prefixed features, with references rewritten', () => {
    const features = [decision('d', { x: { to: 'a' } }), work('a', { onFail: 'h' }), work('h')];
    const files = {
      'plans/sub/part.json': { goal: 'The part', checks: ['x', 'y'], settings: { maxSteps: 1 }, features },
    };
    const top = [{ id: 'g', include: 'sub\\part.json' }, after('z', 'g/a')];
    const { plan, notes, settings } = accepted(top, files, 'plans/top.json');
    expect(plan.features).toMatchObject([
      { id: 'g', kind: 'group', description: 'The part', check: 'x && y' },
      { id: 'g/d', parent: 'g', routes: { x: { to: ['g/a'] } } },
      { id: 'g/a', parent: 'g', dependencies: ['g/d'], onFail: 'g/h' },
      { id: 'g/h', parent: 'g' },
      { id: 'z', dependencies: ['g/a'] },
    ]);
    expect([settings, notes]).toEqual([{}, [expect.stringContaining('settings are not applied')]]);
  });

  test.skipIf(process.platform === 'win32').each([
    [['false', 'true || true'], 1],
    [['false', 'true; true'], 1],
    [['true # note', 'false'], 1],
    [['cd /', 'test -f package.json'], 0],
  ])('joins the checks %j so that none hides or moves another', (checks, status) => {
    const { features } = planOf(including('p.json'), { 'p.json': { checks, features: [work('a')] } });
    expect(spawnSync('sh', ['-c', features[0].check]).status).toBe(status);
  });

  test('names the file and line of a fault inside', () => {
    expect(problemsOf(including('p.json'), { 'p.json': { features: [after('a', 'b')] } })).toContain(
      'p.json: line 6, features[0].dependencies: no feature has the id "g/b"',
    );
  });

  test('refuses a file that is missing, circular or unreadable', () => {
    expect(problemsOf(including('p.json'))).toContain('features[0].include: there is no file "p.json"');
    const files = { 'a.json': including('b.json'), 'b.json': including('./a.json') };
    expect(problemsOf(files['a.json'], files, 'a.json')).toContain('circle: a.json → b.json → a.json');
    const failing = () => {
      throw new Error('p.json is a link out.');
    };
    expect(readPlan(JSON.stringify(including('p.json')), failing).problems).toEqual([
      'line 1, features[0].include: p.json is a link out.',
    ]);
  });

  test.each(['../../p.json', '/p.json', 'C:\\p.json', '..\\..\\p.json', '~/p.json'])('never loads %s', (path) => {
    const loaded = [];
    const result = readPlan(JSON.stringify(including(path)), (file) => void loaded.push(file), 'plans/top.json');
    expect([loaded, result.problems]).toEqual([[], [expect.stringContaining('is not in the project')]]);
  });

  test('may climb to another folder of the project', () => {
    const plan = planOf(including('../p.json'), { 'p.json': { features: [work('a')] } }, 'plans/top.json');
    expect(plan.features[1].id).toBe('g/a');
  });

  test('stops small files from multiplying past the limits', () => {
    const fan = (path) => ({ features: Array.from({ length: 100 }, (_, at) => ({ id: `g${at}`, include: path })) });
    expect(problemsOf(fan('a'), { a: fan('b'), b: fan('c'), c: { features: [work('x')] } })).toContain('at most 5000');
    expect(problemsOf(fan('a'), { a: { goal: 'x'.repeat(100_000), features: [work('x')] } })).toContain(
      'characters in all',
    );
    expect(readPlan(JSON.stringify(including('d/p')), () => JSON.stringify(including('d/p'))).problems[0]).toContain(
      '8 deep',
    );
  });
});

describe('over generated graphs', () => {
  const ids = ['a', 'b', 'c', 'd', 'é'];
  const id = fc.constantFrom(...ids);

  test('a plan is refused exactly when its features cannot all be put in order', () => {
    const edges = fc.array(fc.tuple(id, id), { maxLength: 7 });
    fc.assert(
      fc.property(edges, (pairs) => {
        const features = ids.map((from) =>
          after(from, ...pairs.filter((pair) => pair[0] === from).map((pair) => pair[1])),
        );
        const done = new Set();
        for (const _ of ids) for (const f of features) if (f.dependencies.every((on) => done.has(on))) done.add(f.id);
        expect(read(features).ok).toBe(done.size === ids.length);
      }),
      { seed: 3, numRuns: 500 },
    );
  });

  test("an accepted plan, with the engine's fields added, reads back unchanged", () => {
    const extra = fc.oneof(
      fc.constant({}),
      fc.record({ dependencies: fc.array(id, { maxLength: 2 }), check: fc.constant(' npm test ') }),
      fc.record({ onFail: id, files: fc.constant(['.\\src\\*.js']) }),
      fc.record({ parent: id, dynamic: fc.boolean() }),
      fc.record({ kind: fc.constant('decision'), routes: fc.record({ yes: fc.record({ to: id }) }) }),
      fc.constant({ kind: 'checkpoint' }),
      fc.constant({ include: 'p.json' }),
    );
    const files = { 'p.json': { checks: ['x || y', 'z'], features: [work('x'), after('y', 'x')] } };
    let seen = 0;
    fc.assert(
      fc.property(fc.tuple(...ids.map(() => extra)), (extras) => {
        const first = read({ goal: 'g', version: 2, features: ids.map((name, at) => work(name, extras[at])) }, files);
        if (!first.ok) return;
        seen++;
        const { plan } = first.value;
        const features = plan.features.map((feature) => ({
          ...feature,
          status: 'failed',
          assignee: 'x',
          handoff: null,
        }));
        expect(planOf({ ...plan, features })).toStrictEqual(plan);
        expect(planSchema.parse(plan)).toEqual(plan);
      }),
      { seed: 4, numRuns: 800 },
    );
    expect(seen).toBeGreaterThan(100);
  });
});
