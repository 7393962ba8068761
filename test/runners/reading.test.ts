import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkResultSchema, readCheck } from '../../src/engine/checks/check-result.ts';
import { readJunit } from '../../src/engine/runners/junit.ts';
import { cases } from '../support/cases.ts';
import { RUNNERS } from './projects.ts';
import { readRecorded, recordings } from './recordings.ts';

const read = (output, code = 1, command = 'make check', secrets = []) =>
  readCheck(command, { code, timedOut: false, output, ms: 1, readXml: readJunit }, secrets);
const failing = (...messages) =>
  `${messages.map((message, at) => `not ok ${at + 1} - adds\n  ${message}\n`).join('')}1..${messages.length}\n`;
const signatureOf = (...messages) => read(failing(...messages)).failures[0].signature;

test.for([
  ['timed out after 5003 ms', 'timed out after 5011 ms'],
  ['<Cart at 0x7f3a5c2b1d90>', '<Cart at 0x7f11aa2b1e00>'],
  ['shop.Cart@1b6d3586 is empty', 'shop.Cart@4554617c is empty'],
  ['no file /tmp/a1b2/cart.json', 'no file /tmp/z9y8/cart.json'],
  ['failed with seed: 123', 'failed with seed: -98'],
  ['2027-01-04T10:00:01.123Z no route', '2027-01-05T11:30:09.870Z no route'],
])('%j and %j are one failure', ([a, b]) => expect(signatureOf(a)).toBe(signatureOf(b)));

test.for([
  ['got 5s, want 3s', 'got 4s, want 3s'],
  ['got 0xff0000', 'got 0x00ff00'],
  ['got 2027-01-04T10:00:00Z', 'got 2027-01-04T11:00:00Z'],
  ["got 'a b'", "got 'a  b'"],
  [`${'x'.repeat(5000)}1`, `${'x'.repeat(5000)}2`],
])('case %# is two failures', ([a, b]) => expect(signatureOf(a)).not.toBe(signatureOf(b)));

test('a second failing test of the same name changes the failure', () => {
  expect(read(failing('no', 'no')).failures).toHaveLength(1);
  expect(signatureOf('no', 'no')).not.toBe(signatureOf('no'));
});

test.for([
  ['a compiler before it', { output: `src/a.ts(3,1): error TS2304: no x\n${failing('no')}` }],
  ['a program after it', { output: `${failing('no')}3 links are broken\n` }],
  ['a threshold', { output: `Jest: "global" coverage threshold for lines (90%) not met: 80%\n${failing('no')}` }],
  ['a signal', { code: 139 }],
  ['a time limit', { code: null, timedOut: true }],
  ['a flag to stop early', { command: 'mocha --bail' }],
  ['steps that were not watched', { command: 'mocha && eslint .' }],
  ['a gap in the output', { output: `[… 9 bytes left out …]\n${failing('no')}` }],
  ['no message', { output: 'not ok 1 - adds\n1..1\n' }],
])('nothing is excused where there is %s', ([, change]) => {
  const run = { command: 'mocha', code: 1, timedOut: false, ms: 1, output: failing('no') };
  expect(readCheck(run.command, run).failures).toHaveLength(1);
  expect(readCheck(change.command ?? run.command, { ...run, ...change }).failures).toBeUndefined();
});

test('output with a gap has no counts, and its exit code decides', () => {
  expect(read('[… 9 bytes left out …]\n  0 passing (1ms)\n', 0)).toMatchObject({ outcome: 'pass', tests: undefined });
});

test.for([
  ['sh all.sh && jest', '12 tests passed\n', 'pass'],
  ['dotnet test && jest', '', 'pass'],
  ['tsc && jest', 'Compiled 12 files\n', 'no-tests'],
])('`%s` with %j before a run of no tests: %s', ([command, before, outcome]) => {
  expect(read(`${before}No tests found, exiting with code 0\n`, 0, command).outcome).toBe(outcome);
});

test('a Maven build that is told to skip its tests is no test run', () => {
  const outcomes = ['mvn package -DskipTests', 'mvn test -DskipTests'].map(
    (command) => read('[INFO] Tests are skipped.', 0, command).outcome,
  );
  expect(outcomes).toEqual(['pass', 'no-tests']);
});

test('secrets are masked in names, even where XML spells them differently', () => {
  const test = (name, inner) => `<testcase classname="a" name="${name} hunter2&amp;more">${inner}</testcase>`;
  const xml = `<testsuite>${test('b', '')}${test('c', '<skipped/>')}${test('d', '<failure message="no"/>')}</testsuite>`;
  const result = read(xml, 1, 'x', ['hunter2&more']);
  expect([result.tests, result.failures.length]).toEqual([{ passed: 1, failed: 1, skipped: 1 }, 1]);
  expect(JSON.stringify(result)).not.toContain('hunter');
});

test('a secret that the output labels is masked where it stands bare', () => {
  const result = read(
    'API_TOKEN=q8Zr2Lx9Vb41Kd\nnot ok 1 - logs in with q8Zr2Lx9Vb41Kd\n  Error: q8Zr2Lx9Vb41Kd is refused\n1..1\n',
  );
  expect(result.failures).toHaveLength(1);
  expect(JSON.stringify(result)).not.toContain('q8Zr');
});

test('a long log of tests that pass does not push the failure out of what is shown', () => {
  const logs = `=== RUN   TestLogs\n${'    a_test.go:3: working\n'.repeat(500)}--- PASS: TestLogs (0.00s)\n`;
  const output =
    logs +
    recordings('go')
      .fail.output.replace(/^\?.*\n/, '')
      .replace(/^FAIL$/m, `${logs}FAIL`);
  expect(readRecorded('go', 'fail', { output }).output).toMatch(/TestTotalsWrong.*got 21, want 22/s);
});

const RUNS = Object.keys(RUNNERS).flatMap((runner) => Object.values(recordings(runner)));

test('recorded output, however it is cut and mixed, gives a valid result that does not contradict itself', () => {
  const piece = fc.oneof(
    fc.tuple(fc.constantFrom(...RUNS), fc.nat(60), fc.nat(200)).map(([{ output }, from, length]) =>
      output
        .split('\n')
        .slice(from, from + length)
        .join('\n'),
    ),
    fc.constantFrom(...RUNS).map(({ output }) => output),
    fc.string({ unit: 'binary' }),
  );
  const property = fc.property(fc.array(piece, { maxLength: 4 }), fc.constantFrom(0, 1), (pieces, code) => {
    const { outcome, tests, failures, output } = checkResultSchema.parse(read(pieces.join('\n'), code));
    expect(output.length).toBeLessThanOrEqual(1500);
    expect(Object.values(tests ?? {}).filter((count) => !Number.isInteger(count) || count < 0)).toEqual([]);
    expect(outcome === 'pass' && code !== 0).toBe(false);
    expect(outcome === 'no-tests' && tests.passed + tests.failed > 0).toBe(false);
    expect(new Set(failures?.map(({ name }) => name)).size).toBe(outcome === 'fail' ? (failures?.length ?? 0) : 0);
  });
  fc.assert(property, { seed: 13, numRuns: cases(2000) });
});

test('any tests, written as TAP or as JUnit, are read back', () => {
  const tests = fc.uniqueArray(fc.tuple(fc.stringMatching(/^[a-z][a-z <&"é]{0,12}[0-9]$/), fc.nat(2)), {
    minLength: 1,
    selector: ([name]) => name,
  });
  const escaped = (name) => name.replace(/[<&"]/g, (char) => `&#${char.charCodeAt(0)};`);
  const property = fc.property(tests, (all) => {
    const tap = all.map(
      ([name, kind], at) => `${kind === 1 ? 'not ' : ''}ok ${at + 1} - ${name}${['', '\n  no', ' # SKIP'][kind]}\n`,
    );
    const xml = all.map(
      ([name, kind]) => `<testcase name="${escaped(name)}">${['', '<error>no</error>', '<skipped/>'][kind]}</testcase>`,
    );
    const [passed, failed, skipped] = [0, 1, 2].map((wanted) =>
      all.flatMap(([name, kind]) => (kind === wanted ? name : [])),
    );
    for (const output of [`${tap.join('')}1..${all.length}`, `<testsuite>${xml.join('')}</testsuite>`]) {
      const { names = { passed: [], skipped: [] }, failures = [] } = read(output, failed.length ? 1 : 0);
      expect([names, failures.map(({ name }) => name)]).toEqual([{ passed, skipped }, failed.toSorted()]);
    }
  });
  fc.assert(property, { seed: 13, numRuns: cases(400) });
});
