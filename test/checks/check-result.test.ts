import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkResultSchema, readCheck } from '../../src/engine/checks/check-result.ts';

const read = (output, code = 1, command = 'make check') => readCheck(command, { code, timedOut: false, output, ms: 5 });

// Written after the runners' formats. test/runners/ has recordings.
test.each([
  ['', 0, 'pass'],
  ['Checked 0 files, found no tests to lint', 0, 'pass'],
  ['', 2, 'fail'],
  ['', null, 'fail'],
  ['No tests found, exiting with code 0', 0, 'no-tests'],
  ['Tests:       2 skipped, 2 total', 0, 'no-tests'],
  ['Tests:       1 skipped, 1 passed, 2 total', 0, 'pass'],
  ['?   \tshop/cart\t[no test files]', 0, 'no-tests'],
  ['ok  \tshop/cart\t0.002s [no tests to run]', 0, 'no-tests'],
  ['--- SKIP: TestAdd (0.00s)\nPASS\nok  \tshop/cart\t0.002s', 0, 'no-tests'],
  ['?   \tshop\t[no test files]\nok  \tshop/cart\t(cached)', 0, 'pass'],
  ['3 tests collected in 0.01s', 0, 'no-tests'],
  ['no tests ran in 0.01s\n# pass 2\n# fail 0', 0, 'pass'],
  ['▶ cart.test.js\n  ✔ adds (1ms)\n✔ cart.test.js (2ms)\nℹ pass 1', 0, 'pass'],
  ['\x1b[2m      Tests \x1b[22m \x1b[33m1 skipped\x1b[39m (1)\r\n', 0, 'no-tests'],
])('%j with exit code %j is %s', (output, code, outcome) => {
  expect(read(output, code).outcome).toBe(outcome);
});

test("a pipe does not hide the runner's failures", () => {
  expect(read('# pass 1\n# fail 1', 0, 'npm test | tail').outcome).toBe('fail');
});

test('a run that was cut off is a timeout, whatever it printed', () => {
  expect(readCheck('x', { code: null, timedOut: true, output: '# pass 3', ms: 1 }).outcome).toBe('timeout');
});

test('jest and go failures are named', () => {
  expect(read('  ● cart › adds\n\n    Expected: 3\n    Received: 2\nTests:       1 failed, 1 total')).toMatchObject({
    failing: ['cart > adds'],
    errors: ['Expected: 3', 'Received: 2'],
  });
  expect(read('--- FAIL: TestAdd (0.00s)\n    cart_test.go:9: got 2\nFAIL\tshop/cart\t0.1s')).toMatchObject({
    failing: ['shop/cart.TestAdd'],
    errors: ['cart_test.go: got 2'],
  });
});

test.each([
  ['src/a.ts(3,1): error TS2304: no x', 'src/a.ts(9,4): error TS2304: no x', 'src/a.ts(3,1): error TS2304: no y'],
  ['Error: /tmp/a1/x at 10:01:02', 'Error: /tmp/b2/x at 11:31:09', 'Error: /tmp/a1/y at 10:01:02'],
  ['3 links broken (1.2s)', '3 links broken (0.9s)', '2 links broken (1.2s)'],
])('%j is the failure %j, and not %j', (first, same, other) => {
  expect(read(same).signature).toBe(read(first).signature);
  expect(read(other).signature).not.toBe(read(first).signature);
});

test('long output is cut down to the first failure and the summary', () => {
  const noise = 'some log line\n'.repeat(900);
  expect(read(`${noise}TypeError: x is undefined\n${noise}1 check failed`).output).toMatch(
    /TypeError.*1 check failed$/s,
  );
});

test('a secret is masked even where a line is cut', () => {
  const output = `Error: ${'x'.repeat(285)} hunter2-and-more`;
  const result = readCheck('x', { code: 1, timedOut: false, output, ms: 1 }, ['hunter2-and-more']);
  expect(JSON.stringify(result)).not.toContain('hunter');
});

test('any output gives a valid, short result with no escape codes', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('\x1b[31m', '\x1b', '\n', 'Error: ', '😀'.repeat(200)),
  );
  const property = fc.property(fc.array(piece, { size: 'large' }), (pieces) => {
    const { output, signature } = checkResultSchema.parse(read(pieces.join('')));
    return output.length <= 1500 && output.isWellFormed() && !output.includes('\x1b') && signature !== '';
  });
  fc.assert(property, { seed: 1 });
});
