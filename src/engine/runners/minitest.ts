import { blocksIn, captured, has, type Run, runsIn, sumOf } from './lines.ts';
import type { Reader, Reading } from './reading.ts';

const SUMMARY = /^\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors, \d+ skips$/;
/** Rails prints each failure as it comes, with no number, and then how to run it again. */
const FAILURE = /^(?: *\d+\) )?(?:Failure|Error):$/;
const AFTER_A_FAILURE = /^ *\d+\) Skipped:$|^(?:bin\/)?rails test |^Finished in /;

function read({ body, summary, end }: Run): Reading {
  const failed = sumOf(summary, /(\d+) (?:failures|errors)/g);
  const skipped = sumOf(summary, /(\d+) skips/g);
  return {
    passed: Math.max(0, sumOf(summary, /^(\d+)/g) - failed - skipped),
    failed,
    skipped,
    failures: blocksIn(body, FAILURE, AFTER_A_FAILURE).map(({ detail: [title = '', ...detail] }) => ({
      // A spec's tests are numbered in the order in which they are written.
      name: title.replace(/(?: \[[^\]]*:\d+\])?:$/, '').replace(/#test_\d{4}_/, '#'),
      detail,
    })),
    passes: captured(body, /^(\S.*#.+) = [\d.]+ s = \.$/),
    skips: captured(body, /^(\S.*#.+) = [\d.]+ s = S$/),
    troubled: has(body, /^Interrupted\. Exiting/),
    end,
  };
}

export const minitest: Reader = (lines) => runsIn(lines, SUMMARY, /^You have skipped tests\./).map(read);
