import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { needs } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';
import { check } from './live-run.ts';
import { projectFor, RUNNERS, runnerEnv } from './projects.ts';

// Runs whose printed output does not tell a pass from a run of no tests.

const filesOf = (runner, scenario) => projectFor(runner, scenario).files;
const script = (test) => ({ 'package.json': JSON.stringify({ scripts: { test } }) });
const DOTS = 'node --test --test-reporter=dot';

test.for([
  ['go', 'go test ./... | tail -5'],
  ['go', 'go test -v ./... 2>&1 | tail -1'],
  ['go', 'go test -json ./... | wc -l'],
  ['go', 'cd cart && go test | grep ok'],
  ['go', 'make test | tail -1', { Makefile: 'test:\n\tgo test ./...\n' }],
  ['go', 'GOFLAGS=-mod=mod go test ./...'],
  ['go', 'GOFLAGS= go test ./...'],
  ['go', 'export GOFLAGS="-count=2 -short"; go test ./... | tail -5'],
  ['go', "sh -c 'env GOFLAGS=-short go test ./...'"],
  ['cargo', 'cargo test --offline 2>&1 | tail -4'],
  ['pytest', 'pytest -qq --junitxml=pytest.xml'],
  ['pytest', 'pytest -qq', { 'pytest.ini': '[pytest]\naddopts = --junit-xml out/own.xml' }],
  ['pytest', 'pytest -qq', { 'pyproject.toml': '[tool.pytest.ini_options]\naddopts = ["--junitxml", "own.xml"]' }],
  ['pytest', 'PYTEST_ADDOPTS=-qq pytest'],
  ['pytest', 'PYTEST_ADDOPTS=--junitxml=own.xml pytest -qq'],
  ['pytest', 'npm test -s', script('pytest -qq --junitxml=own.xml')],
  ['pytest', 'pytest | head -1'],
  ['node', 'npm test', script(DOTS)],
  ['node', 'npm test | tail -1', script('node --test-reporter dot cart.test.mjs')],
  [
    'node',
    'npm test -s',
    script(`${DOTS} --test-reporter-destination=stdout --test-reporter=junit --test-reporter-destination=own.xml`),
  ],
  ['node', `NODE_OPTIONS=--no-warnings ${DOTS}`],
])('%s: `%s` passes only if a test does', async ([runner, command, more], context) => {
  needs(context, RUNNERS[runner].program);
  const outcomeOf = async (scenario) => (await check(command, { ...filesOf(runner, scenario), ...more })).outcome;
  expect([await outcomeOf('pass'), await outcomeOf('skipped'), await outcomeOf('fail')]).toEqual([
    'pass',
    'no-tests',
    'fail',
  ]);
});

test('a pass that a pipe hides is not refused, and gets no count', async () => {
  const files = { ...filesOf('node', 'pass'), 'later.mjs': filesOf('node', 'skipped')['cart.test.mjs'] };
  const command = '{ node --test; node --test --test-reporter=tap later.mjs; } | tail -9';
  expect(await check(command, files)).toMatchObject({ outcome: 'pass', tests: undefined });
});

describe('go through a pipe', () => {
  const module = (tests) => ({
    'go.mod': 'module shop\n',
    'main.go': 'package main\nfunc main() { println("ran") }\n',
    'a_test.go': `package main\nimport ("fmt"; "testing")\nfunc TestSays(t *testing.T) { fmt.Println("said"); t.Log("a\\nb") }\n${tests}`,
  });
  const FAILS = `func TestSum(t *testing.T) {
    t.Run("a", func(t *testing.T) { t.Parallel(); t.Error("one\\ntwo") }); t.Run("b", func(t *testing.T) { t.Skip("no") }) }`;

  test.for([
    ['go test ./...', ''],
    ['go test', ''],
    ['go test -v', ''],
    ['go test -cover ./...', ''],
    ['go test -list .', ''],
    ['go test ./...', FAILS],
    ['go vet && go run .', ''],
  ])('the pipe gets what it would without Mission: %s, case %#', async ([run, tests], context) => {
    needs(context, 'go');
    const command = `(${run} || true) 2>&1 | sed 's/[0-9]*\\.[0-9]*s//; s/(cached)//'`;
    const plain = execFileSync('sh', ['-c', command], { cwd: scratch(module(tests)), env: runnerEnv() }).toString();
    const { printed, cwd } = await check(command, module(tests));
    expect(printed).toBe(plain);
    expect(readdirSync(cwd)).toEqual(Object.keys(module(tests)).sort());
  });

  test('a project with no tests does not pass, though the pipe lets nothing through', async (context) => {
    needs(context, 'go');
    const { 'a_test.go': _, ...files } = module('');
    expect((await check('go test ./... | tail -0', files)).outcome).toBe('no-tests');
  });

  test('a result in Go’s cache does not hide skipped tests', async (context) => {
    needs(context, 'go');
    const cwd = scratch(filesOf('go', 'skipped'));
    execFileSync('go', ['test', './...'], { cwd, env: runnerEnv() });
    expect((await check(`cd ${cwd} && go test ./... | tail -5`, {})).outcome).toBe('no-tests');
  });

  test('a pass that went round the wrapper is not refused', async (context) => {
    needs(context, 'go');
    const files = { ...filesOf('go', 'pass'), 'test.sh': 'go test -run None ./cart; GOFLAGS= go test -cover ./cart' };
    expect((await check('sh test.sh | tail -5', files)).outcome).toBe('pass');
  });
});

test('pytest’s report from an earlier run is not read', async (context) => {
  needs(context, 'pytest');
  const cwd = scratch(filesOf('pytest', 'skipped'));
  const command = `cd ${cwd} && pytest -qq --junitxml=${cwd}/own.xml`;
  expect((await check(command, {})).tests).toEqual({ passed: 0, failed: 0, skipped: 1 });
  expect((await check(`true || { ${command}; }`, {})).tests).toBeUndefined();
});

test('a script with dots prints only dots, and its other programs and its tests keep their options', async () => {
  const files = {
    ...script(`node --test --test-reporter=tap a.mjs >/dev/null && ${DOTS} b.mjs`),
    'a.mjs': '',
    'b.mjs': `import test from 'node:test'; import assert from 'node:assert';
      test('options', () => assert.equal(process.env.NODE_OPTIONS, '--no-warnings'));`,
  };
  expect(await check('npm test -s', files, { NODE_OPTIONS: '--no-warnings' })).toMatchObject({
    outcome: 'pass',
    printed: '.\n',
    tests: { passed: 1, failed: 0, skipped: 0 },
  });
});
