import type { CheckFault } from '../journal/events.ts';
import { clip, counted, lines, listed, oneLine } from '../wording.ts';
import type { Judged } from './old-failures.ts';

const FAILURES_SHOWN = 3;
const VERBS = {
  pass: 'passes',
  'known-failures': 'passes',
  fail: 'fails',
  timeout: 'ran out of time (checkTimeoutSeconds)',
  'no-tests': 'ran no tests, which is not a pass',
  watches: 'waits for files to change, and so never ends',
};

export const testsText = (names: string[], max = 10): string =>
  listed(
    names.map((name) => JSON.stringify(clip(name, 300))),
    max,
  );

export function resultText({ command, outcome, old = [] }: Judged): string {
  const but =
    outcome === 'known-failures' ? `, but for ${counted(old.length, 'test')} that failed before the mission` : '';
  return `\`${clip(command, 300)}\` ${VERBS[outcome]}${but}`;
}

/** "12 passed, 1 skipped", if the runner's results could be read. */
export const countsText = ({ tests }: Judged): string =>
  Object.entries(tests ?? {})
    .flatMap(([how, count]) => (count ? `${count} ${how}` : []))
    .join(', ');

/** The output may open with a failure that is not the reader's. */
function whoseText({ failures = [], old = [], unlisted = [] }: Judged): string {
  const counting = failures.flatMap(({ name }) => (old.includes(name) ? [] : name));
  return lines(
    old.length &&
      `What counts: ${testsText(counting)}. Leave these, which failed before the mission: ${testsText(old)}.`,
    unlisted.length &&
      `These failed before the mission too: ${testsText(unlisted)}. If they are not this feature’s to mend, say that the plan should list them under knownFailures.`,
  );
}

export function failureText(failed: Judged[]): string {
  const more = failed.length - FAILURES_SHOWN;
  const shown = failed
    .slice(0, FAILURES_SHOWN)
    .map((result, index) =>
      lines(resultText(result), whoseText(result), index === 0 ? result.output : clip(result.output, 400)),
    );
  return lines(shown, more > 0 && `${more} more checks fail.`);
}

export const flakyText = (command: string): string =>
  `\`${clip(command, 200)}\` both passed and failed on the same files, so it may be flaky.`;

/** `seconds` is the setting checkTimeoutSeconds. */
export function faultsText(faults: CheckFault[], seconds: number): string {
  const what = ({ kind, detail }: CheckFault): string =>
    ({
      'no-command': `is no command here (${oneLine(detail, 160)})`,
      watches: VERBS.watches,
      'too-slow': `takes longer than the setting checkTimeoutSeconds allows (${seconds})`,
    })[kind];
  const shown = faults.slice(0, 5).map((fault) => `\`${oneLine(fault.command, 160)}\` ${what(fault)}.`);
  return [...shown, ...(faults.length > 5 ? [`So with ${faults.length - 5} more checks.`] : [])].join(' ');
}
