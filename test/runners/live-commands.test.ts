import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { needs } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';
import { check } from './live-run.ts';
import { projectFor } from './projects.ts';

const filesOf = (runner, scenario) => projectFor(runner, scenario).files;
const namesOf = ({ failures }) => failures?.map(({ name }) => name);

describe('failing tests are all that is wrong', () => {
  const scripts = { test: 'node --test', first: 'node --test && true', last: 'true && node --test' };
  const files = {
    ...filesOf('node', 'fail'),
    'package.json': JSON.stringify({ name: 'shop', version: '1.0.0', scripts }),
    'ci.sh': 'node --test; echo "would reformat a.py"; exit 1',
  };

  test.for([
    ['true && node --test', true],
    ['cd . ; node --test 2>&1 | tee log', true],

    ['npm test', true],
    ['npm run last', true],
    ['node --test && true', false],
    ["sh -c 'node --test && true'", false],
    ['false; node --test', false],
    ['false | tee log && node --test', false],
    ['node --test; false', false],
    ['node --test | tail -99', false],
    ['npm run first', false],
    ['sh ci.sh', false],
  ])('in `%s`: %s', async ([command, is]) => {
    const result = await check(command, files);
    expect([result.outcome, namesOf(result)]).toEqual([
      'fail',
      is ? ['cart.test.mjs > cart > totals wrong'] : undefined,
    ]);
  });
});

describe('node:test', () => {
  const HEAD = "import test from 'node:test';\n";

  test('a file that lacks an import is a failing test, and one that crashes is not', async () => {
    expect(namesOf(await check('node --test', { 'a.test.mjs': "import './cart.mjs';" }))).toEqual(['a.test.mjs']);
    const crashed = await check('node --test', { 'a.test.mjs': 'process.exit(3);' });
    expect([crashed.outcome, namesOf(crashed)]).toEqual(['fail', undefined]);
  });

  test.for(['tap', 'spec', 'dot', 'junit'])(
    'with %s, an empty file is no test, and subtests are named',
    async (name) => {
      const command = `node --test --test-reporter=${name}`;
      expect((await check(command, { 'a.test.mjs': '' })).outcome).toBe('no-tests');
      const nested = `${HEAD}test('a # b', async (t) => { await t.test('c', () => { throw new Error('no'); }); await t.test('d', () => {}); });
      test('e', { todo: true }, () => { throw new Error('later'); });`;
      const result = await check(command, { 'a.test.mjs': nested });
      expect([result.tests, namesOf(result)]).toEqual([
        { passed: 1, failed: 1, skipped: 1 },
        [expect.stringMatching(/a # b > c$/)],
      ]);
    },
  );

  test('a failure in the middle of 20,000 tests is found', async () => {
    const many = `${HEAD}for (let n = 0; n < 20000; n++) test('case ' + n, () => { if (n === 9999) throw new Error('off by one'); });`;
    const result = await check('node --test --test-reporter=tap', { 'a.test.mjs': many });
    expect([result.tests.passed, result.names.passed.length]).toEqual([19_999, 19_999]);
    expect([namesOf(result), result.output]).toEqual([
      ['a.test.mjs > case 9999'],
      expect.stringContaining('off by one'),
    ]);
  });
});

describe('pytest', () => {
  const files = { ...filesOf('pytest', 'pass'), 'test_later.py': filesOf('pytest', 'skipped')['test_cart.py'] };

  test('keeps the user’s options and the project’s own report, and leaves no file', async (context) => {
    needs(context, 'pytest');
    const own = await check('pytest', files, {
      PYTEST_ADDOPTS: '-k adds -p no:cacheprovider',
      PYTHONDONTWRITEBYTECODE: '1',
    });
    expect(own.names).toEqual({ passed: ['test_cart.py::TestCart::test_adds'], skipped: [] });
    expect(readdirSync(own.cwd)).toEqual(Object.keys(files));
    const set = await check('pytest && test -e own.xml', {
      ...files,
      'pytest.ini': '[pytest]\naddopts = --junitxml=own.xml',
    });
    expect(set.outcome).toBe('pass');
  });

  test('run twice, it is not judged by its last report', async (context) => {
    needs(context, 'pytest');
    expect((await check('pytest test_cart.py && pytest test_later.py', files)).tests).toEqual({
      passed: 1,
      failed: 0,
      skipped: 1,
    });
    expect(await check('pytest -qq test_cart.py && pytest -qq test_later.py', files)).toMatchObject({
      outcome: 'pass',
      tests: undefined,
    });
  });

  test('a pytest that a test starts is not counted', async (context) => {
    needs(context, 'pytest');
    const starts = (code) => ({
      'inner.py': 'def test_inner(): assert 0\n',
      'test_outer.py': `import subprocess\ndef test_outer(): assert subprocess.run(['pytest', 'inner.py']).returncode == ${code}\n`,
    });
    expect(await check('pytest', starts(1))).toMatchObject({ outcome: 'pass', tests: { passed: 1, failed: 0 } });
    expect(namesOf(await check('pytest', starts(0)))).toEqual(['test_outer.py::test_outer']);
  });

  test('stopped at its first failure, it excuses nothing', async (context) => {
    needs(context, 'pytest');
    expect(await check('pytest -x', filesOf('pytest', 'mixed'))).toMatchObject({
      outcome: 'fail',
      failures: undefined,
    });
  });
});

test('what a unittest test prints does not read as another program', async (context) => {
  needs(context, 'python3');
  const files = {
    'test_a.py': 'import unittest\nclass T(unittest.TestCase):\n  def test_a(self): print("hi"); self.fail("no")\n',
  };
  expect(namesOf(await check('python3 -m unittest', files))).toEqual([expect.stringMatching(/T\.test_a$/)]);
});

describe('go', () => {
  const module = (tests) => ({ 'go.mod': 'module shop\n', 'a_test.go': `package shop\nimport "testing"\n${tests}\n` });

  test('keeps the user’s flags, and changes no other command', async (context) => {
    needs(context, 'go');
    const files = filesOf('go', 'mixed');
    const settings = `${scratch({ env: 'GOFLAGS=-run=Adds\n' })}/env`;
    for (const env of [{ GOFLAGS: '-run=Adds' }, { GOENV: settings }])
      expect((await check('go test ./...', files, env)).names.passed).toEqual(['shop/cart.TestAdds']);
    expect(await check('go vet ./... && go build ./... && go list', files)).toMatchObject({
      outcome: 'pass',
      printed: 'shop\n',
    });
  });

  test.for(['', '-json'])('parallel subtests keep their own messages %s', async (format, context) => {
    needs(context, 'go');
    const table = (value) =>
      module(`func TestSum(t *testing.T) { for _, n := range []string{"a", "b", "c"} { n := n
        t.Run(n, func(t *testing.T) { t.Parallel(); if n == "a" { t.Error("${value}") }; if n == "b" { t.Error("same") } }) } }`);
    const [first, second] = [await check(`go test ${format}`, table(1)), await check(`go test ${format}`, table(2))];
    expect([first.tests.passed, namesOf(first)]).toEqual([1, ['shop.TestSum/a', 'shop.TestSum/b']]);
    expect(first.failures.map(({ signature }, at) => signature === second.failures[at].signature)).toEqual([
      false,
      true,
    ]);
  });

  test('a panic, which ends the package’s run, excuses nothing', async (context) => {
    needs(context, 'go');
    const result = await check(
      'go test',
      module('func TestA(t *testing.T) { panic("no") }\nfunc TestB(t *testing.T) {}'),
    );
    expect(result).toMatchObject({ outcome: 'fail', failing: ['shop.TestA'], failures: undefined });
  });
});

describe('cargo', () => {
  test('a run that stops before its later targets excuses nothing', async (context) => {
    needs(context, 'cargo');
    const files = filesOf('cargo', 'fail');
    expect(await check('cargo test --offline', files)).toMatchObject({ outcome: 'fail', failures: undefined });
    expect(namesOf(await check('cargo test --offline --lib', files))).toEqual(['cart > src/lib.rs > totals_wrong']);
  });

  test('a pass is not refused for the empty target at the end of its output', async (context) => {
    needs(context, 'cargo');
    expect((await check('cargo test --offline 2>&1 | tail -4', filesOf('cargo', 'pass'))).outcome).toBe('pass');
  });
});
