import type { Read } from './all.ts';
import { asksForFailure, filtersOutput, mayHideExitCode } from './command-line.ts';
import { errorsIn } from './failure-output.ts';
import { type Counts, totalOf } from './reading.ts';
import { steadyName } from './signature.ts';
import { anotherRunnerPassed } from './unknown-runners.ts';

const CLOSING_LINES = 12;

/** Whether some runner's results may be missing from the output. */
const isPartial = (command: string, { readings, isCut }: Read): boolean =>
  isCut || (filtersOutput(command) && readings.some(({ oneOfMany }) => oneOfMany));

function ranNothing(command: string, read: Read): boolean {
  const counts = countsOf(command, read);
  return !!counts && counts.passed + counts.failed === 0 && !anotherRunnerPassed(command, read.lines);
}

/** A package script that pipes exits 0 too. Failures further up may be a test's own subject. */
function hidesFailure(command: string, { lines, readings }: Read): boolean {
  const from = mayHideExitCode(command) ? 0 : lines.length - CLOSING_LINES;
  return !asksForFailure(command) && readings.some(({ failed, end }) => failed > 0 && end >= from);
}

export function outcomeOf(command: string, code: number | null, read: Read): 'pass' | 'fail' | 'no-tests' {
  if (!ranNothing(command, read)) return code !== 0 || hidesFailure(command, read) ? 'fail' : 'pass';
  // A test file that fails to load also runs nothing, but its error is the news.
  return code !== 0 && errorsIn([read.lines]).some((error) => !/^Error: No tests found/.test(error))
    ? 'fail'
    : 'no-tests';
}

/** Undefined unless every test was counted. */
export function countsOf(command: string, read: Read): Counts | undefined {
  const isExact = read.readings.length > 0 && !isPartial(command, read) && !read.readings.some(({ rough }) => rough);
  return isExact ? totalOf(read.readings) : undefined;
}

/** A list of another length than the runner's count has caught lines that are no tests, or missed some. */
export function namesOf(
  { readings }: Read,
  mask: (text: string) => string,
): { passed: string[]; skipped: string[] } | undefined {
  const listed = (names: string[]): string[] =>
    names.length
      ? [...new Set(mask(names.map((name) => steadyName(name).replaceAll('\n', ' ')).join('\n')).split('\n'))]
      : [];
  const passed = listed(readings.flatMap(({ passes, passed: count }) => (passes?.length === count ? passes : [])));
  const skipped = listed(readings.flatMap(({ skips, skipped: count }) => (skips?.length === count ? skips : [])));
  return passed.length + skipped.length > 0 ? { passed, skipped } : undefined;
}
