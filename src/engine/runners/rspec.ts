import { blocksIn, captured, type Run, runsIn, since, sumOf } from './lines.ts';
import { qualified, type Reader, type Reading } from './reading.ts';

const SUMMARY = /^\d+ examples?, \d+ failures?\b/;
const CLOSING = /^(?:Failed examples:$|rspec |Randomized with seed )/;

/** An example with no title is called after its line. */
export const rspecName = (file: string, title: string): string =>
  qualified(file.replace(/^\.\//, ''), title.replace(/example at \S+:\d+/, 'example').trim());

function read({ body, summary, after, end }: Run): Reading {
  const failed = sumOf(summary, /(\d+) failure/g);
  const skipped = sumOf(summary, /(\d+) pending/g);
  const files = captured(after, /^rspec '?(.+?)(?::\d+|\[[\d:]+\])'? #/);
  const blocks = failed ? blocksIn(since(body, /^Failures:$/), /^ {2}\d+\) (.*)/, /^(?:Finished in|Top \d+) /) : [];
  return {
    passed: Math.max(0, sumOf(summary, /^(\d+)/g) - failed - skipped),
    failed,
    skipped,
    failures: blocks.map(({ head: [title = ''], detail }, at) => ({ name: rspecName(files[at] ?? '', title), detail })),
    troubled: summary.includes('outside of examples'),
    end,
  };
}

export const rspec: Reader = (lines) => runsIn(lines, SUMMARY, CLOSING).map(read);
