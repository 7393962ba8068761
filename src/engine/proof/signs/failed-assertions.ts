import { stripVTControlCharacters } from 'node:util';

// An agent runs tests with whatever reporter it likes, and often cuts the output, so only the text is there to read.

/** Where node:test, TAP, vitest, jest, mocha, pytest, unittest and Go start to tell of one failed test. */
const FAILURE = /^(?=[ \t]{0,40}(?:[✖×✕●] |not ok |(?:--- )?FAIL(?:ED)?:? |ERROR:? |_{3,200} \S|\d{1,4}\) ))/m;
const ASSERTION =
  /\bAssertionError\b|\bERR_ASSERTION\b|(?:^E {1,8}| - )assert |\bDID NOT RAISE\b|^ *(?:Error: )?expect\((?:received|jest\.fn\(\)|locator)\)|^ *--- FAIL: /m;
const SET_UP = /^panic: |no such file|\bENOENT\b|Cannot find module|\b(?:ModuleNotFound|Import|Syntax)Error\b/im;
const FAILURES_READ = 100;

/** The lines of a runner's output that name a test which failed on an assertion, and not on some other error. */
export function failedAssertionsIn(output: string): string[] {
  return stripVTControlCharacters(output)
    .split(FAILURE)
    .filter((part) => part.search(FAILURE) === 0 && ASSERTION.test(part) && !SET_UP.test(part))
    .slice(0, FAILURES_READ)
    .map((part) => {
      // Mocha puts the title under the names of its suites.
      const lines = part.split('\n', /^\s*\d+\) /.test(part) ? 4 : 1);
      return lines.join(' ').slice(0, 600);
    });
}
