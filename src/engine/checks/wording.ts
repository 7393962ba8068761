import { clip, lines } from '../wording.ts';
import type { CheckResult } from './check-result.ts';

const FAILURES_SHOWN = 3;
const VERBS = {
  pass: 'passes',
  'known-failures': 'passes',
  watches: 'waits for files to change, and so never ends',
  fail: 'fails',
  timeout: 'ran out of time',
  'no-tests': 'ran no tests, which is not a pass',
};

export const resultText = (result: CheckResult): string => `\`${clip(result.command, 300)}\` ${VERBS[result.outcome]}`;

export function failureText(failed: CheckResult[]): string {
  const more = failed.length - FAILURES_SHOWN;
  const shown = failed
    .slice(0, FAILURES_SHOWN)
    .map((result, index) => lines(resultText(result), index === 0 ? result.output : clip(result.output, 400)));
  return lines(shown, more > 0 && `${more} more checks fail.`);
}

export const flakyText = (command: string): string =>
  `\`${clip(command, 200)}\` both passed and failed on the same files, so it may be flaky.`;
