import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCheck } from '../../src/engine/checks/check-result.ts';
import { recentActions } from '../../src/engine/host/transcript.ts';
import { bothEnds, DIGEST_CHARS, withoutWrittenText } from '../../src/engine/jev/outbound.ts';
import { begin, evolve } from '../../src/engine/mission/state/evolve.ts';
import { redact } from '../../src/engine/secrets/redact.ts';
import { DEFAULT_SETTINGS } from '../../src/engine/settings/settings.ts';
import { digestOf } from '../../src/views/jev-digest.ts';
import { cases } from '../support/cases.ts';

const SECRET = 'Zq8Zq8Zq';

function missionOf(task, specs) {
  const m = begin({ id: 'm', task, tree: 't', settings: DEFAULT_SETTINGS }, 0);
  const features = specs.map((spec) => ({ kind: 'work', dependencies: [], ...spec }));
  evolve(m, { type: 'planned', plan: { checks: [], features } }, 0);
  return m;
}

const change = (path) => ({ path, kind: 'added', added: 1, removed: 0 });
const seenIn = (m, more) => ({
  features: m.features.slice(0, 1),
  results: [],
  changes: [],
  actions: [],
  message: '',
  ...more,
});
const asSent = (state) =>
  JSON.stringify(state, (_, value) => (typeof value === 'string' ? redact(value, [SECRET]).toWellFormed() : value));

const pieces = fc.constantFrom(
  'a',
  ' ',
  '\n',
  '"',
  '\u0001',
  '😀',
  '\ud83d',
  SECRET,
  'x://u:p@',
  'TOKEN=abc',
  'Error: ',
);
const texts = fc
  .tuple(fc.array(pieces, { minLength: 1, maxLength: 5 }), fc.nat(900))
  .map(([parts, times]) => parts.join('').repeat(times));

test('whatever the input, what is sent fits the budget, holds no part of a secret and keeps its subject', () => {
  const property = fc.property(
    texts,
    texts,
    fc.integer({ min: 1, max: 70 }),
    fc.boolean(),
    (text, other, count, sendDiff) => {
      const many = (make) => Array.from({ length: count }, (_, n) => make(n));
      const m = missionOf(
        text,
        many((n) => ({ id: `f${n}`, description: other, files: ['src/**'] })),
      );
      const seen = seenIn(m, {
        features: m.features,
        results: many(() => ({ command: text, outcome: 'fail', failing: [other], errors: [text] })),
        changes: many(() => change(other)),
        actions: [text],
        message: other,
        diff: sendDiff ? text : undefined,
      });
      const digest = digestOf(m, seen, [SECRET]);
      expect(digest.subject[0]).toMatch(/^f0/);
      for (const sent of [asSent(digest), asSent({ content: bothEnds(text + other, [SECRET]) })]) {
        expect(sent.length).toBeLessThanOrEqual(DIGEST_CHARS);
        expect(sent).not.toMatch(/Zq|q8/);
      }
    },
  );
  fc.assert(property, { seed: 4, numRuns: cases(60) });
});

test('over budget, the diff and the plan go before a failing check or a file out of scope', () => {
  const m = missionOf(
    'Goal',
    Array.from({ length: 200 }, (_, n) => ({ id: `f${n}`, description: 'word '.repeat(40), files: ['src/**'] })),
  );
  const passes = Array.from({ length: 100 }, (_, n) => ({ command: `check ${n}`, outcome: 'pass' }));
  const results = [...passes, { command: 'red', outcome: 'fail', failing: ['adds'], errors: [] }];
  const changes = ['src/a.js', 'test/a.test.js', 'README.md'].map(change);
  const digest = digestOf(m, seenIn(m, { results, changes, diff: '+line\n'.repeat(100) }));
  expect(digest).toMatchObject({ diff: [], filesOutsideScope: ['README.md'] });
  expect(digest.checks[0]).toMatchObject({ command: 'red', failingTests: ['adds'] });
  expect(digest.plan.length).toBeLessThan(60);
});

test('an error is sent without its time, folders, line number or diff', () => {
  const output =
    'not ok 1 - adds\nTypeError: bad at /home/someone/shop/src/cart.js:12:5 after 31 ms\n+ const price = 3';
  const m = missionOf('Goal', [{ id: 'a', description: 'A' }]);
  const { checks } = digestOf(m, seenIn(m, { results: [readCheck('npm test', { code: 1, output, ms: 1 })] }));
  expect(checks).toEqual([
    {
      command: 'npm test',
      outcome: 'fail',
      failingTests: ['adds'],
      errors: ['TypeError: bad at cart.js after <time>'],
    },
  ]);
});

test('recent actions name calls and their failures, hold no written text, and survive lines of any shape', () => {
  const use = (id, name, input) => ({ type: 'tool_use', id, name, input });
  const lines = [
    [null, use('1', 'Edit', { file_path: '/p/a.js', new_string: 'words' }), use('2', 'Bash', { command: 'npm test' })],
    [{ tool_use_id: '2', is_error: true }],
    [
      use('3', 'Bash', { command: 'tee a.js <<< words' }),
      use('4', 'Bash', { command: 'node -p words' }),
      use('5', 'Odd', null),
    ],
  ].map((content) => JSON.stringify({ message: { content } }));
  expect(recentActions(['"tool_use" cut sho', ...lines], '/p')).toEqual([
    'Edit a.js',
    'Bash (failed) npm test',
    'Bash tee a.js …',
    'Bash node -p …',
    'Odd',
  ]);
});

test.each([
  ['cat > a <<EOF\nwords\nEOF\nrm b', 'cat > a <<EOF\n…\nEOF\nrm b'],
  [`printf '%s' "a > b" > c; rm b`, 'printf … > c; rm b'],
  ['echo words | tee a', 'echo … | tee a'],
  ['sh <<EOF\nrm b\nEOF', 'sh <<EOF\nrm b\nEOF'],
  ['cat <<EOF | sh\nrm b\nEOF', 'cat <<EOF | sh\nrm b\nEOF'],
  ['echo "rm b" | sh', 'echo "rm b" | sh'],
])('the command %j is screened as %j', (command, sent) => expect(withoutWrittenText(command)).toBe(sent));
