import type { Read } from './all.ts';
import { asksForFailure, filtersOutput, mayHideExitCode } from './command-line.ts';
import { errorsIn } from './failure-output.ts';
import { type Counts, totalOf } from './reading.ts';
import { steadyName } from './signature.ts';
import { anotherRunnerPassed } from './unknown-runners.ts';

const CLOSING_LINES = 12;

const exactCounts = ({ readings, isCut }: Read): Counts | undefined =>
  readings.length > 0 && !isCut && !readings.some(({ rough }) => rough) ? totalOf(readings) : undefined;

const isNothing = (counts: Counts | undefined): boolean => !!counts && counts.passed + counts.failed === 0;

function ranNothing(command: string, read: Read): boolean {
  const counts = read.unfiltered ? exactCounts(read.unfiltered) : countsOf(command, read);
  return isNothing(counts) && !anotherRunnerPassed(command, (read.unfiltered ?? read).lines);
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
  const counts = exactCounts(read);
  const isPartial = filtersOutput(command) && read.readings.some(({ oneOfMany }) => oneOfMany);
  const hidesAll = isNothing(counts) && read.unfiltered && !isNothing(exactCounts(read.unfiltered));
  return isPartial || hidesAll ? undefined : counts;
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
