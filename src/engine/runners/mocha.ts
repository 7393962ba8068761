import { blocksIn, captured, indentOf, pathsIn, sumOf } from './lines.ts';
import { type Failure, qualified, type Reader, type Reading } from './reading.ts';

const SUMMARY = /^ {2}\d+ passing \(\d+\w+\)$/;

/** The titles of a test's suites and its own come one to a line, each two spaces further in. */
function failureOf(lines: string[]): Failure {
  const length = lines.findIndex((line, at) => at > 0 && indentOf(line) !== 5 + 2 * at);
  const titles = lines.slice(0, length < 0 ? undefined : length);
  const name = qualified(...titles.map((title) => title.trim())).replace(/:$/, '');
  return { name, detail: lines.slice(titles.length) };
}

/** Failures follow the summary. A message may have lines of any shape, so the last one ends with its stack. */
function lengthOfFailures(after: string[], failed: number): number {
  const last = after.findIndex((line) => line.startsWith(`  ${failed}) `));
  if (last < 0) return 0;
  const stack = after.findIndex((line, at) => at > last && /^ +at /.test(line));
  const beyond = after.findIndex((line, at) => at > Math.max(last, stack) && /^\S/.test(line));
  return after.slice(0, beyond < 0 ? undefined : beyond).findLastIndex(Boolean) + 1;
}

function read(body: string[], [summary = '', ...after]: string[], at: number): Reading {
  const counts = captured(after.slice(0, 2), /^ {2}(\d+ (?:pending|failing))$/);
  const failed = sumOf(counts.join(), /(\d+) failing/g);
  const own = after.slice(0, Math.max(counts.length, lengthOfFailures(after, failed)));
  const listed = (test: RegExp): string[] => pathsIn(body, test).map((path) => qualified(...path));
  return {
    passed: sumOf(summary, /(\d+) passing/g),
    failed,
    skipped: sumOf(counts.join(), /(\d+) pending/g),
    failures: blocksIn(own, /^ {2}\d+\) (.*)/).map(({ head, detail }) => failureOf([...head, ...detail])),
    passes: listed(/^ +[✔✓√] (.+?)(?: \(\d+ms\))?$/),
    skips: listed(/^ +- (.+)/),
    end: at + own.length,
  };
}

export const mocha: Reader = (lines) => {
  const summaries = lines.flatMap((line, at) => (SUMMARY.test(line) ? at : []));
  return summaries.map((at, index) =>
    read(lines.slice(summaries[index - 1] ?? 0, at), lines.slice(at, summaries[index + 1]), at),
  );
};
