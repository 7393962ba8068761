import fc from 'fast-check';
import { planOf } from './memory-mission.ts';

const pick = fc.nat(1000);
const rarely = (odds: number) => fc.nat(odds).map((n) => n === odds);

const shape = fc.record({
  kind: fc.constantFrom(
    'work',
    'work',
    'work',
    'work',
    'loop',
    'onFail',
    'sideEffect',
    'dynamic',
    'decision',
    'checkpoint',
    'include',
    'guardedInclude',
  ),
  after: fc.array(pick, { maxLength: 2 }),
  check: fc.constantFrom('own', 'own', 'shared', 'none'),
  unscoped: rarely(4),
  uncertain: fc.boolean(),
});

const PART = {
  checks: ['check part'],
  features: [
    { id: 'x', description: 'x', check: 'check x' },
    { id: 'y', description: 'y', dependencies: ['x'] },
  ],
};

function featuresFor({ kind, after, check, unscoped, uncertain }, index) {
  const id = `f${index}`;
  const base = { id, description: id, dependencies: index ? [...new Set(after.map((n) => `f${n % index}`))] : [] };
  const work = (name) => ({
    id: name,
    description: name,
    check: { own: `check ${name}`, shared: 'check all' }[check],
    files: unscoped ? undefined : [`src/${name}.js`],
  });
  const own = { ...work(id), ...base };
  const routes = { left: { to: `${id}l` }, right: { to: `${id}r` }, ...(uncertain ? { uncertain: { to: [] } } : {}) };
  return {
    work: [own],
    loop: [{ ...own, loop: { maxIterations: 2, until: `until ${id}` } }],
    onFail: [{ ...own, onFail: `${id}h` }, work(`${id}h`)],
    sideEffect: [{ ...own, sideEffect: true }],
    dynamic: [
      { ...own, dynamic: true },
      { ...work(`${id}c`), parent: id },
    ],
    decision: [{ ...base, kind, question: 'Which way?', routes }, work(`${id}l`), work(`${id}r`)],
    checkpoint: [{ ...base, kind }],
    include: [{ ...base, include: 'part.json' }],
    guardedInclude: [
      { ...base, include: 'part.json', onFail: `${id}h` },
      { id: `${id}h`, description: 'Undo', kind: 'group' },
      { ...work(`${id}u`), parent: `${id}h` },
    ],
  }[kind];
}

export const outlines = fc.record({ shapes: fc.array(shape, { minLength: 1, maxLength: 5 }), wide: fc.boolean() });

export const planFrom = ({ shapes, wide }) =>
  planOf({ checks: wide ? ['check all'] : [], features: shapes.flatMap(featuresFor) }, { 'part.json': PART });

export const settings = fc.record({
  persistence: fc.constantFrom('relentless', 'standard', 'cautious'),
  strictPhaseLock: rarely(3).map((loose) => !loose),
  maxParallel: fc.integer({ min: 1, max: 3 }),
  maxRounds: fc.constantFrom(1, 10),
});

const probability = fc.constantFrom(0, 0.3, 0.5, 0.7, 1);
const noul = probability.map((value) => ({ type: 'noul', noul: value }));
const choice = (...options) =>
  fc.record({
    type: fc.constant('choice'),
    choice: fc.constantFrom('unclear', ...options),
    confidence: probability,
    probabilities: fc.constant({}),
  });

export const opinions = fc.oneof(
  fc.constant({ ok: false, cause: 'timeout', detail: '', ms: 1 }),
  fc
    .record({
      phase_done: noul,
      claims_done: noul,
      stuck: noul,
      off_goal: noul,
      route: choice('left', 'right'),
      next_action: choice('debug', 'retry', 'replan', 'ask'),
      current_feature: choice('f0', 'f1', 'f2'),
    })
    .map((answers) => ({ ok: true, model: 'jev', answers, ms: 1, tokens: 1 })),
);

export const REPLIES = [
  {},
  {},
  {},
  {},
  undefined,
  { status: 'blocked', verdict: 'FAIL' },
  { status: 'blocked', testsNeeded: ['It is wrong'] },
  { status: 'needs-tests', issues: [{ severity: 'MEDIUM', description: 'Slow' }] },
  { verdict: 'FAIL', issues: [{ feature: 'f0', severity: 'CRITICAL', description: 'Wrong' }] },
  { issues: [{ severity: 'HIGH', description: 'Wrong' }] },
  { notMine: ['src', 'test'] },
  { requirements: [{ id: 'R1', result: 'unmet' }] },
  { verdict: 'FAIL', requirements: [{ id: 'R1', result: 'unmet' }] },
];

const act = (weight, name, fields = {}) => ({
  weight,
  arbitrary: fc.record({ name: fc.constant(name), which: pick, ...fields }),
});

const reds = fc.oneof(fc.constant([]), fc.array(pick, { maxLength: 2 }));

/** What the engine waits for while someone saves a file. */
export const wait = fc.constantFrom('onCheck', 'onJev');

export const actions = fc.array(
  fc.oneof(
    act(8, 'obey'),
    act(2, 'dispatch', { role: fc.constantFrom('worker', 'validator', 'adviser') }),
    act(9, 'reply', { fields: fc.constantFrom(...REPLIES) }),
    act(3, 'edit', { red: reds, inTests: rarely(3) }),
    act(1, 'edit during', { wait, red: reds }),
    act(1, 'replan', { kind: fc.constantFrom('work', 'decision', 'checkpoint') }),
    act(4, 'stop', { message: fc.constantFrom('Done.', 'Done.', 'Done.', 'NEEDS HUMAN: which one?') }),
    act(3, 'say', {
      words: fc.constantFrom('continue', 'continue', 'skip', 'left', 'right', 'done', 'again', 'yes', 'no', 'why?'),
    }),
    act(1, 'jev', { opinion: opinions }),
    act(1, 'other', { what: fc.constantFrom('kill', 'kill', 'exit', 'resume', 'resume', 'hours', 'branch', 'output') }),
  ),
  { maxLength: 120, size: 'max' },
);
