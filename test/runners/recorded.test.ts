import { describe, expect, test } from 'vitest';
import { RUNNERS } from './projects.ts';
import { readRecorded, recordings } from './recordings.ts';

const FORMATS = Object.entries(RUNNERS).flatMap(([runner, { formats }]) =>
  ['', ...formats].map((format) => [runner, format]),
);

/** These name no test that passes. */
const UNNAMED = [
  'vitest ',
  'unittest ',
  'django ',
  'cargo -q',
  'go -v=false',
  'mocha -R dot',
  'rspec ',
  'rspec --format documentation',
  'minitest ',
  'phpunit ',
  'playwright --reporter=line',
];

describe.for(FORMATS)('%s %s', ([runner, format]) => {
  const read = (scenario) => readRecorded(runner, `${scenario} ${format}`.trim());
  const isCounted = format !== '-v=false';

  test('a pass passes, and a run that matches or runs no test does not', () => {
    expect(read('pass')).toMatchObject({ outcome: 'pass', code: 0 });
    expect(read('pass').tests).toEqual(isCounted ? { passed: 1, failed: 0, skipped: 0 } : undefined);
    expect(read('none').outcome).toBe('no-tests');
    expect(read('skipped').outcome).toBe(isCounted ? 'no-tests' : 'pass');
  });

  test('tests are counted and named', () => {
    const { outcome, tests, failures, failing, names, output } = read('mixed');
    expect([outcome, tests]).toEqual(['fail', isCounted ? { passed: 1, failed: 2, skipped: 1 } : undefined]);
    expect(failing).toEqual([expect.stringMatching(/rounds.?wrong$/i), expect.stringMatching(/totals.?wrong$/i)]);
    expect(failures?.map(({ name }) => name)).toEqual(failing);
    expect(failing.join()).not.toMatch(/\d|projects/);
    const named = { passed: [expect.stringMatching(/adds$/i)], skipped: [expect.stringMatching(/later$/i)] };
    expect(names).toEqual(UNNAMED.includes(`${runner} ${format}`) ? undefined : named);
    expect(output).toMatch(/wrong.*[23]1/is);
    expect(output).not.toMatch(/<testcase|"Action"|"status"|mission-check/);
  });

  test('a failure keeps its signature in another place, order and folder, and not with another value', () => {
    const [first, moved, changed] = ['mixed', 'moved', 'changed'].map(read);
    expect([moved.failures, moved.signature]).toEqual([first.failures, first.signature]);
    expect(changed.failures[0]).toEqual(first.failures[0]);
    expect(changed.failures[1].signature).not.toBe(first.failures[1].signature);
    expect(changed.signature).not.toBe(first.signature);
  });

  test('code that does not compile is a failure that nothing excuses', () => {
    // Playwright's JUnit is then empty.
    const outcome = `${runner} ${format}` === 'playwright --reporter=junit' ? 'no-tests' : 'fail';
    expect(read('broken')).toMatchObject({ outcome, failures: undefined, output: expect.stringMatching(/\w/) });
  });

  test('with its end cut off, a run excuses nothing', () => {
    const { output } = recordings(runner)[`mixed ${format}`.trim()];
    const cut = { output: output.slice(0, output.search(/wrong/i) + 10), reports: [] };
    expect(readRecorded(runner, `mixed ${format}`.trim(), cut)).toMatchObject({ outcome: 'fail', failures: undefined });
  });
});

test.for(Object.keys(RUNNERS))('a lone failure of %s shows through a pipe, where it is not excused', (runner) => {
  const { command, output } = recordings(runner).fail;
  expect(readRecorded(runner, 'fail').failures).toHaveLength(1);
  const piped = { command: `${command} | tail -30`, code: 0, output: output.split('\n').slice(-31).join('\n') };
  expect(readRecorded(runner, 'fail', piped)).toMatchObject({ outcome: 'fail', failures: undefined });
});

test.for(['pytest', 'maven'])("%s's text gives the same failing tests as its report", (runner) => {
  const [report, text] = [{}, { reports: [] }].map((change) => readRecorded(runner, 'mixed', change));
  expect([text.tests, text.failures]).toEqual([report.tests, report.failures]);
});

test.for([
  ['jest', 'no files', 'no-tests'],
  ['cargo', 'not run', 'no-tests'],
  ['playwright', 'listed', 'no-tests'],
  ['maven', 'no sources', 'no-tests'],
  ['maven', 'no sources -q', 'no-tests'],
  ['unittest', 'skipped class', 'pass'],
])('%s, %s: %s', ([runner, name, outcome]) => expect(readRecorded(runner, name).outcome).toBe(outcome));

test.for([
  ['jest', 'two files', ['cart.test.js > cart > totals wrong', 'tax.test.js']],
  ['vitest', 'two files', ['cart.test.mjs > cart > totals wrong', 'tax.test.js']],
  ['mocha', 'nested', ['cart > totals wrong', 'tax > when: > rounds']],
])('%s, %s: %j', ([runner, name, names]) =>
  expect(readRecorded(runner, name).failures.map((failure) => failure.name)).toEqual(names),
);

test('the runners of one command add up', () => {
  const output = [recordings('mocha').pass, recordings('jest')['no files'], recordings('rspec').skipped]
    .map((run) => run.output)
    .join('');
  expect(
    readRecorded('mocha', 'pass', { command: 'mocha && jest --passWithNoTests nofile && rspec', output }),
  ).toMatchObject({
    outcome: 'pass',
    tests: { passed: 1, failed: 0, skipped: 1 },
  });
});
