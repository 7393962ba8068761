import type { Read } from './all.ts';
import type { FailingTest } from './failing-tests.ts';
import { errorsIn, excerpt, lastWords } from './failure-output.ts';

// What agents and people are told of a check that did not pass.

/** `areAll` says that the failing tests are all that is wrong. */
type Told = Read & { outcome: string; failing: FailingTest[]; areAll: boolean; mask(text: string): string };

const MAX_OUTPUT = 1500;
const MAX_LINE = 300;
const MAX_DESCRIBED = 50;
const CLOSING_LINES = 6;
const NO_TESTS = 'No test ran. Skipped tests, and files that declare no test, do not count.\n';

/** Secrets are masked before any line is cut through the middle of one. */
const shown = (lines: string[], mask: Told['mask']): string[] =>
  mask(lines.join('\n'))
    .split('\n')
    .map((line) => line.slice(0, MAX_LINE).trimEnd().toWellFormed());

export function errorsOf({ lines, outcome, failing, areAll, mask }: Told): string[] {
  const details = failing.slice(0, MAX_DESCRIBED).map(({ detail }) => shown(detail, mask));
  const rest = areAll ? [] : shown(lines, mask);
  const known = errorsIn([...details, rest]);
  if (known.length > 0 || outcome !== 'fail') return known;
  const messages = failing.slice(0, MAX_DESCRIBED).flatMap(({ message }) => message.filter(Boolean));
  return lastWords(messages.length ? shown(messages, mask) : rest);
}

/** Where the output is long or was meant for machines, the failing tests are described from what was read of it. */
export function outputOf({ lines, outcome, failing, areAll, hadDocuments, mask }: Told): string {
  const preface = outcome === 'no-tests' ? NO_TESTS : '';
  const isLong = lines.reduce((sum, line) => sum + line.length + 1, 0) > MAX_OUTPUT;
  const described = failing.slice(0, MAX_DESCRIBED).flatMap(({ name, detail }) => [`FAILED ${name}`, ...detail]);
  const closing = lines.filter(Boolean).slice(-CLOSING_LINES);
  const chosen = areAll && isLong ? [...described, '…', ...closing] : hadDocuments ? [...described, ...lines] : lines;
  return preface + excerpt(shown(chosen, mask), MAX_OUTPUT - preface.length);
}
