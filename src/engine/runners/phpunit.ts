import { blocksIn, captured, type Run, runsIn, sumOf } from './lines.ts';
import type { Failure, Reader, Reading } from './reading.ts';

const SUMMARY = /^OK \(\d+ tests?, \d+ assertions?\)$|^Tests: \d+, Assertions: \d+|^No tests executed!$/;

/** Risky, skipped and incomplete tests are listed in the same way, under headings of their own. */
const failuresIn = (body: string[]): Failure[] =>
  blocksIn(body, /^There (?:was|were) \d+ (?:failure|error)s?:$/, /^There (?:was|were) \d+ |^[A-Z]+!$|^--$/)
    .flatMap(({ detail }) => blocksIn(detail, /^\d+\) ([\w\\]+::\w+(?: with data set (?:#\d+|".*?"))?)/))
    .map(({ head: [name = ''], detail }) => ({ name, detail }));

function read({ body, summary, end }: Run): Reading {
  const all = sumOf(summary, /^(?:OK \(|Tests: )(\d+)/g);
  const failed = sumOf(summary, /(?:Failures|Errors): (\d+)/g);
  const skipped = sumOf(summary, /(?:Skipped|Incomplete): (\d+)/g);
  const planned = captured(body, /^[.A-Z]+ +\d+ \/ (\d+) \( *\d+%\)/).at(-1) ?? 0;
  return {
    passed: Math.max(0, all - failed - skipped),
    failed,
    skipped,
    failures: failuresIn(body),
    troubled: all < Number(planned),
    end,
  };
}

export const phpunit: Reader = (lines) => runsIn(lines, SUMMARY, /^Generating code coverage report/).map(read);
