import { blocksIn, captured, type Run, runsIn, sumOf } from './lines.ts';
import { nothingRan, type Reader, type Reading } from './reading.ts';

const COUNT =
  /^ {2}\d+ (?:failed|interrupted|flaky|skipped|did not run|passed \(.+\)|errors? (?:was|were) not a part.*)$/;
const CLOSING = new RegExp(
  `${COUNT.source}|^ {4}\\S.* › |^To open last HTML report|^ {2}\\w+ (?:exec )?playwright show-report`,
);

const nameOf = (title: string): string =>
  title
    .replace(/ ─+$/, '')
    .replace(/:\d+:\d+(?= ›)/, '')
    .replaceAll(' › ', ' > ');

function read({ body, summary, after, end }: Run): Reading {
  const counts = [summary, ...after].filter((line) => COUNT.test(line)).join('\n');
  const listedAfter = blocksIn([summary, ...after], /^ {2}\d+ failed$/, COUNT).flatMap(({ detail }) => detail);
  // Flaky tests are described too, though they passed in the end.
  const failing = new Set(captured(listedAfter, /^ {4}(.+)/).map(nameOf));
  const blocks = blocksIn(body, /^ {2}\d+\) (.+ › .+)/, /^\[\d+\/\d+\] |^ {2}Slow test file/);
  const failures = blocks.map(({ head: [title = ''], detail }) => ({ name: nameOf(title), detail }));
  return {
    passed: sumOf(counts, /(\d+) (?:passed|flaky)/g),
    failed: sumOf(counts, /(\d+) failed/g),
    skipped: sumOf(counts, /(\d+) (?:skipped|did not run)/g),
    failures: failures.filter(({ name }) => failing.has(name)),
    passes: captured(body, /^ {2}(?:✓|ok) +\d+ (.+ › .+?)(?: \(retry #\d+\))? \([\d.]+\w+\)$/).map(nameOf),
    skips: captured(body, /^ {2}- +\d+ (.+ › .+)/).map(nameOf),
    troubled: /interrupted|did not run|not a part/.test(counts),
    end,
  };
}

export const playwright: Reader = (lines) => [
  ...runsIn(lines, COUNT, CLOSING).map(read),
  ...runsIn(lines, /^Total: \d+ tests? in \d+ files?$|^Error: No tests found\.?$/).map(({ end }) => nothingRan(end)),
];
