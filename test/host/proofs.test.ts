import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { bareEnv } from '../../src/scripted/host.ts';
import { handoff, needs, obedient, read, readEvents, readState, report, scratch, write } from '../support/index.ts';
import { NPM_WORKSPACE } from './projects.ts';
import { endings, fileIn, mission, setting } from './shop.ts';

const testOf = (statement: string, from = '../src/cart.js') => `import assert from 'node:assert';
import test from 'node:test';
import { total } from '${from}';
test('total', () => { ${statement}; });
`;
const cartOf = (sum: string) => `export function total(a, b) {\n  return ${sum};\n}\n`;
const MODULE = { 'package.json': '{"type":"module"}' };
const CHECK = 'node --test test/cart.test.js';
const [HOLLOW, SOUND] = [testOf('total(1, 2)'), testOf('assert.equal(total(1, 2), 3)')];

/** One feature. Its validator writes each set of tests in turn, and gives a PASS after each. */
async function missionOn({
  files = MODULE,
  setup = '',
  spec = {},
  source = { 'src/cart.js': cartOf('a + b') },
  tests,
}) {
  const place = setting({}, files);
  if (setup) execFileSync('sh', ['-ec', setup], { cwd: place.cwd, env: bareEnv(place.home), stdio: 'pipe' });
  function* put(written) {
    for (const [path, text] of Object.entries(written)) {
      if (path in files) yield read(path);
      yield write(path, text);
    }
  }
  const cast = {
    main: obedient({ features: [{ id: 'cart', description: 'Total a cart', check: CHECK, ...spec }] }),
    *worker() {
      yield* put(source);
      yield handoff({ status: 'needs-tests', testsNeeded: ['the total'] });
    },
    *validator() {
      for (const written of tests) {
        yield* put(written);
        yield read(Object.keys(source)[0]);
        yield report();
      }
    },
  };
  const { cwd } = await mission(cast, place);
  const { phase, unproven } = readState(cwd);
  expect([endings(cwd).slice(1), phase]).toEqual([['PASS'], 'complete']);
  const refusals = readEvents(cwd, 'sent-back').map(({ reason }) => reason);
  return { cwd, unproven, refusals, proofs: readEvents(cwd, 'proved').map(({ proof }) => proof) };
}

const PROVEN = { unproven: [], refusals: [], proofs: [{ outcome: 'proven' }] };

test('a hollow test is sent back with the edit that it missed, and is then mended', async () => {
  expect(await missionOn({ tests: [{ 'test/cart.test.js': HOLLOW }, { 'test/cart.test.js': SOUND }] })).toMatchObject({
    ...PROVEN,
    refusals: [
      expect.stringMatching(/src\/cart.js:2 `return a \+ b;` becomes `return a - b;`.*assert the exact result/s),
    ],
  });
});

test('a hollow test that stays is recorded, with no second proof', async () => {
  const { cwd, unproven, refusals, proofs } = await missionOn({ tests: [{ 'test/cart.test.js': HOLLOW }, {}] });
  expect(refusals).toHaveLength(1);
  expect(unproven).toEqual([{ kind: 'weak-tests', feature: 'cart', text: expect.stringContaining('src/cart.js:2') }]);
  expect(readEvents(cwd, 'checked-elsewhere')).toHaveLength(proofs[0].runs);
});

test('a refactor is proven by the tests that were there', async () => {
  const files = { ...MODULE, 'src/cart.js': cartOf('b + a'), 'test/cart.test.js': SOUND };
  expect(await missionOn({ files, spec: { refactor: true }, tests: [{}] })).toMatchObject(PROVEN);
});

test('in an npm workspace, a package is proven through the one that depends on it', async () => {
  const { files, source, tests, check, workerRuns } = NPM_WORKSPACE;
  const money = 'packages/money/index.js';
  const done = await missionOn({
    files: { ...files, ...source, [money]: 'export const cents = (euros) => euros;\n' },
    setup: workerRuns,
    spec: { check },
    source: { [money]: files[money] },
    tests: [tests],
  });
  expect(done).toMatchObject({ ...PROVEN, proofs: [{ text: expect.stringContaining(`and when ${money}:1`) }] });
});

test('an editable Python install is proven', async (context) => {
  const python = needs(context, 'python3');
  const venv = scratch();
  const done = await missionOn({
    files: { 'src/shop/__init__.py': 'def total(a, b):\n    return a\n' },
    // The file is the one that `pip install -e .` writes for this layout.
    setup: `${python} -m venv --without-pip ${venv}
      echo "$PWD/src" > "$(echo ${venv}/lib/*/site-packages)/__editable__.shop-1.0.pth"`,
    spec: { check: `${venv}/bin/python -m unittest discover -s tests` },
    source: { 'src/shop/__init__.py': 'def total(a, b):\n    return a + b\n' },
    tests: [
      {
        'tests/test_shop.py': `import unittest
from shop import total

class Total(unittest.TestCase):
    def test_total(self):
        self.assertEqual(total(1, 2), 3)
`,
      },
    ],
  });
  expect(done).toMatchObject({ ...PROVEN, proofs: [{ text: expect.stringContaining('`return None`') }] });
});

test('a build in the copy leaves the project untouched', async () => {
  const build = 'mkdir -p dist; cp src/cart.js dist/; pwd >> dist/built-in';
  const { cwd, ...done } = await missionOn({
    files: { ...MODULE, 'src/cart.js': cartOf('a'), 'build.sh': build },
    spec: { check: `sh build.sh && ${CHECK}` },
    tests: [{ 'test/cart.test.js': testOf('assert.equal(total(1, 2), 3)', '../dist/cart.js') }],
  });
  expect(done).toMatchObject({ ...PROVEN, proofs: [{ outcome: 'proven', runs: 3 }] });
  expect(new Set(fileIn(cwd, 'dist/built-in').trim().split('\n'))).toEqual(new Set([cwd]));
  expect([fileIn(cwd, 'src/cart.js'), fileIn(cwd, 'dist/cart.js')]).toEqual([cartOf('a + b'), cartOf('a + b')]);
});
