import { filtersOutput, hasSteps, RUNS_TESTS } from './command-line.ts';
import { captured, has } from './lines.ts';
import { isFileName, lacksImport, type Reading, totalOf } from './reading.ts';

// A check is excused if all its failing tests failed before. So wherever something else may be wrong, it is taken to be.

export type Ending = { command: string; code: number | null; failedAlone?: boolean };

/** What runners, and `make`, exit with when tests fail. mocha gives their number. */
const USUAL_CODES = [0, 1, 2, 8, 101];

const STOPS_EARLY =
  /\s--?(?:bail|fail-?fast|exitfirst|maxfail|max-failures|stop-on-\w+)\b|\b(?:mocha\b.* -b|(?:unittest|manage\.py|rails)\b.* -f|playwright\b.* -x)\b/;

const OTHER_ERROR = [
  /^\S+(?::\d+|\(\d+,\d+\)):? (?:- |fatal )?error\b|^ +\d+:\d+ +error |^error(?:\[E\d+\])?: could not compile/,
  /^Found \d+ errors?\b|: (?:command )?not found$|^(?:Segmentation fault|Aborted|Killed)\b|^(?:PHP )?Fatal error/,
  /coverage threshold .*not met|^FAIL Required test coverage|^ERROR: Coverage for|below the expected minimum coverage/i,
];

/** Each says once that a program which it ran has failed. */
const WRAPPER_SAYS = [/^npm (?:error|ERR!) Lifecycle script/, /^g?make: \*\*\* /, /^ERROR: ".*" exited with/];

/** What may follow a runner: a table of coverage, or the last words of what started it. */
const HARMLESS = [
  /^$|^npm (?:error|ERR!|notice)|ELIFECYCLE|^error Command failed|^info Visit |^error: script ".*" exited/,
  /^g?make(?:\[\d+\])?: |^rake aborted!|^Command failed with status|^Tasks: TOP|^\(See full trace|^Script .* returned with error/,
  /^[-=| ]+$|^[^|]*\|[^|]*\|[^|]*\||[Cc]overage (?:report|summary)|^\w+ +: [\d.]+% \(|^(?:Line|Branch) Coverage/,
  /^A program before a pipe exited/,
];

/** In a script `jest && eslint .`, failing tests keep the linter from running. npm and yarn print the script first. */
function scriptStopsShort(script: string): boolean {
  const steps = script.split(/&&|\|\||;/);
  return steps.length > 1 && steps.findIndex((step) => RUNS_TESTS.test(step)) !== steps.length - 1;
}

const scriptsIn = (lines: string[]): string[] =>
  captured(
    lines.filter((line, at) => line.startsWith('$ ') || /^> \S*(?:@\S+ )?\S+(?: \S+)?$/.test(lines[at - 1] ?? '')),
    /^[>$] (.+)/,
  );

function namesEveryFailure({ failed, failures, troubled }: Reading): boolean {
  const counts = [failures.length, new Set(failures.map(({ name }) => name)).size];
  const isTold = failures.every(
    (failure) => failure.name && has(failure.detail, /\S/) && (!isFileName(failure.name) || lacksImport(failure)),
  );
  return !troubled && counts.includes(failed) && isTold;
}

function commandRanWhole({ command, failedAlone }: Ending, lines: string[]): boolean {
  const scripts = scriptsIn(lines);
  return (
    (failedAlone ?? !hasSteps(command)) &&
    !scripts.some(scriptStopsShort) &&
    ![command, ...scripts].some((text) => STOPS_EARLY.test(text) || filtersOutput(text))
  );
}

function anotherProgramFailed(lines: string[], readings: Reading[]): boolean {
  const failing = readings.filter(({ failed }) => failed).length;
  const end = readings.reduce((last, reading) => Math.max(last, reading.end), 0);
  return (
    OTHER_ERROR.some((error) => has(lines, error)) ||
    WRAPPER_SAYS.some((says) => lines.filter((line) => says.test(line)).length > failing) ||
    !lines.slice(end + 1).every((line) => HARMLESS.some((harmless) => harmless.test(line)))
  );
}

/** Whether the tests that these readings name as failing are all that is wrong. */
export function onlyTestsFail(ending: Ending, lines: string[], readings: Reading[]): boolean {
  const { failed } = totalOf(readings);
  return (
    failed > 0 &&
    [...USUAL_CODES, Math.min(failed, 255)].includes(ending.code ?? -1) &&
    readings.every(namesEveryFailure) &&
    commandRanWhole(ending, lines) &&
    !anotherProgramFailed(lines, readings)
  );
}
