import { blocksIn, captured, has, type Run, runsIn, sumOf } from './lines.ts';
import type { Failure, Reader, Reading } from './reading.ts';

const SUMMARY = /^ *Tests {2}(?:\d+ [a-z]|no tests)|^No test files found\b/;
const CLOSING = /^ *(?:Type Errors|Errors|Start at|Duration) {2}|^(?:filter|include|exclude|projects): /;

/** Tests that fail with one error are listed together, above it. */
function failuresIn(body: string[]): Failure[] {
  const blocks = blocksIn(body, /^ FAIL {2}(.+?)(?: \[ \S+ \])?$/, /^⎯{3}/);
  let shared: string[] = [];
  return blocks
    .toReversed()
    .map(({ head: [name = ''], detail }) => {
      if (detail.length) shared = detail;
      return { name, detail: shared };
    })
    .reverse();
}

function read({ body, summary, after, end }: Run): Reading {
  const suites = captured(body, /^⎯+ Failed Suites (\d+) /).at(-1) ?? 0;
  return {
    passed: sumOf(summary, /(\d+) passed/g),
    failed: sumOf(summary, /(\d+) failed/g) + Number(suites),
    skipped: sumOf(summary, /(\d+) (?:skipped|todo|expected fail)/g),
    failures: failuresIn(body),
    passes: captured(body, /^ ✓ (.+? > .+?)(?: \d+ms)?$/),
    skips: captured(body, /^ [↓□] (.+? > .+)/),
    // The number in brackets is of all the tests, so it is higher if some never ended.
    troubled: has(after, /^ *Errors {2}/) || sumOf(summary, /(\d+) [a-z]/g) < sumOf(summary, /\((\d+)\)/g),
    end,
  };
}

export const vitest: Reader = (lines) => runsIn(lines, SUMMARY, CLOSING).map(read);
