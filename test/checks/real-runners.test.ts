import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readCheck } from '../../src/engine/checks/check-result.ts';
import { runShell } from '../../src/io/process/shell.ts';
import { scratch } from '../support/test-folder.ts';

// Each case is [name, actual, expected], or [name] for a skipped test.
const javascript = (imports, assertion) => (cases, padding) => ({
  'cart.test.mjs': `${'\n'.repeat(padding)}${imports}\n${cases
    .map(([name, a, b]) =>
      a ? `test('${name}', () => {\n${assertion(a, b)};\n});` : `test.skip('${name}', () => {});`,
    )
    .join('\n')}`,
});
const nodeFiles = javascript(
  "import test from 'node:test'; import assert from 'node:assert';",
  (a, b) => `assert.strictEqual(${a}, ${b})`,
);
const python = (cases, padding) => ({
  'test_cart.py': `${'\n'.repeat(padding)}import unittest\nclass TestCart(unittest.TestCase):\n  pass\n${cases
    .map(([name, a, b]) => `  def test_${name}(self):\n    ${a ? `self.assertEqual(${a}, ${b})` : "self.skipTest('')"}`)
    .join('\n')}`,
});
const rust = (cases, padding) => ({
  'Cargo.toml': '[package]\nname = "cart"\nversion = "0.1.0"\nedition = "2021"\n',
  'src/lib.rs': `${'\n'.repeat(padding)}${cases
    .map(([name, a, b]) =>
      a ? `#[test] fn ${name}() { assert_eq!(${a}, ${b}); }` : `#[test] #[ignore] fn ${name}() {}`,
    )
    .join('\n')}`,
});

const RUNNERS = [
  ['node:test', 'node --test --test-reporter=tap', nodeFiles],
  ['node:test with its spec reporter', 'node --test --test-reporter=spec', nodeFiles],
  [
    'vitest',
    `"${resolve('node_modules/.bin/vitest')}" run --globals`,
    javascript('', (a, b) => `expect(${a}).toBe(${b})`),
  ],
  ['pytest', 'pytest', python, 'pytest'],
  ['unittest', 'python3 -m unittest', python, 'python3'],
  ['cargo test', 'cargo test --offline', rust, 'cargo'],
];

describe.for(RUNNERS)('%s', ([, command, files, program]) => {
  const absent = program !== undefined && spawnSync(program, ['--version']).status !== 0;
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1' };
  const checkIn = async (tree) =>
    readCheck(command, await runShell(command, { cwd: scratch(tree), env, timeoutMs: 120_000 }));
  const check = (cases, padding = 0) => checkIn(files(cases, padding));
  const adds = ['adds', 11, 12];
  const totals = ['totals', 21, 22];

  test('the same failure has one signature, and progress has another', async ({ skip }) => {
    skip(absent, `${program} is not installed`);
    const first = await check([adds, totals]);
    expect(first.outcome).toBe('fail');
    expect(first.failing).toEqual([expect.stringContaining('adds'), expect.stringContaining('totals')]);
    expect(first.output).toMatch(/adds.*11/s);

    const movedAndReordered = await check([totals, adds], 7);
    expect(movedAndReordered.errors).toEqual(first.errors);
    expect(movedAndReordered.signature).toBe(first.signature);
    const oneMended = await check([['adds', 12, 12], totals]);
    const otherValue = await check([['adds', 13, 12], totals]);
    expect(new Set([first, oneMended, otherValue].map(({ signature }) => signature)).size).toBe(3);
  });

  test('only a run with a passing test is a pass', async ({ skip }) => {
    skip(absent, `${program} is not installed`);
    expect(await check([['adds', 1, 1], ['later']])).toMatchObject({ outcome: 'pass', output: '', signature: '' });
    expect((await check([['later']])).outcome).toBe('no-tests');
    expect((await check([])).outcome).not.toBe('pass');
    if (program !== 'cargo') expect((await checkIn({})).outcome).toBe('no-tests');
  });

  test('a test file that cannot load is a failure, with its error', async ({ skip }) => {
    skip(absent, `${program} is not installed`);
    const broken = () => check([['adds', '1 +* (', 1]]);
    const result = await broken();
    expect(result).toMatchObject({ outcome: 'fail', output: expect.stringMatching(/error/i) });
    expect((await broken()).signature).toBe(result.signature);
  });
});
