import { blocksIn, captured, has, type Run, runsIn, since, sumOf } from './lines.ts';
import type { Failure, Reader, Reading } from './reading.ts';

const SUMMARY =
  /^(?:=+ )?(?:no tests (?:ran|collected)|[\d/]+ (?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?|tests? collected))\b.* in [\d.]+s\b/;

/** Leaves out the source code and the values of fixtures, which change without the failure changing. */
export const pytestDetail = (lines: string[]): string[] =>
  lines.filter((line) => /^[E>] |^\S+\.py:\d+: |^\[XPASS/.test(line));

/** JUnit has `tests.test_cart.TestCart` where pytest itself says `tests/test_cart.py::TestCart`. */
export function pytestName(className: string, name: string): string {
  if (!className) return `${name.replaceAll('.', '/')}.py`;
  const parts = className.split('.');
  const classes = parts.splice(parts.findLastIndex((part) => !/^[A-Z]/.test(part)) + 1);
  return [`${parts.join('/')}.py`, ...classes, name].join('::');
}

/** pytest frames its reasons for stopping early in exclamation marks. */
export const pytestStopped = (lines: string[]): boolean => has(lines, /^!{3,} .* !{3,}$|^INTERNALERROR>/);

function failuresIn(body: string[]): Failure[] {
  const details = new Map<string, string[][]>();
  for (const { head, detail } of blocksIn(body, /^_+ (?:ERROR at \w+ of )?([^_ ].*|_\S.*) _+$/, /^[=-]{3,} /)) {
    const same = details.get(head.join()) ?? [];
    details.set(head.join(), same);
    same.push(pytestDetail(detail));
  }
  const names = captured(
    since(body, /^=+ short test summary/),
    /^(?:FAILED|ERROR) (\S+\.py\b[^[ ]*(?:\[.*?\])?)(?: - .*)?$/,
  );
  return names.map((name) => {
    const title = name.replace(/^.*?::/, '').replace(/^[^[]*/, (path) => path.replaceAll('::', '.'));
    return { name, detail: details.get(title)?.shift() ?? [] };
  });
}

const read = ({ body, summary, end }: Run): Reading => ({
  passed: sumOf(summary, /(\d+) x?passed/g),
  failed: sumOf(summary, /(\d+) (?:failed|errors?)\b/g),
  skipped: sumOf(summary, /(\d+) (?:skipped|xfailed)/g),
  failures: failuresIn(body),
  passes: captured(body, /^(\S+\.py::.+) X?PASS(?:ED)?\b/),
  skips: captured(body, /^(\S+\.py::.+) (?:SKIPPED|XFAIL)\b/),
  troubled: pytestStopped(body),
  end,
});

/** A summary after which a report goes on is in what a failing test printed. */
const GOES_ON = /^(?:_+ .* _+|-+ (?:Captured|generated xml).*|=+ (?:short test summary|warnings summary).*)$/;

export const pytest: Reader = (lines) =>
  runsIn(lines, SUMMARY)
    .filter(({ end }) => !GOES_ON.test(lines[end + 1] || (lines[end + 2] ?? '')))
    .map(read);
