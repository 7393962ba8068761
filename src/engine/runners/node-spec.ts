import { blocksIn, indentOf, outline, type Run, runsIn, sumOf } from './lines.ts';
import { type Failure, nothingRan, qualified, type Reader, type Reading, readingOf, type Test } from './reading.ts';

// node:test's spec reporter. Its TAP is read in tap.ts.

const CLOSING = /^(?:ℹ (?!tests |pass )|[✖⚠] |test at | )/;
const RESULT = /^ *([✔✖﹣▶⚠]) (.+?)(?:( \([\d.]+ms\))( # .*)?)?$/;

/** node:test reports a file that declares no test as one passing test, named after the file. */
export const isEmptyFile = ({ name, status }: Test): boolean =>
  status === 'passed' && /^(?:\/.*|[A-Z]:\\.*|\S*(?:test|spec)\S*)\.[cm]?[jt]sx?$/.test(name);

function testsIn(body: string[]): (Test & { title: string })[] {
  const suites = outline();
  const open = new Map<number, string>();
  let printed: string[] = [];
  return body.flatMap((line) => {
    const [, mark, title = '', took, note] = RESULT.exec(line) ?? [];
    const indent = indentOf(line);
    if (!mark && !indent) printed.push(line);
    if (mark === '▶' && !took) {
      suites.open(indent, title);
      open.set(indent, title);
      return [];
    }
    if (!took || (open.get(indent) === title && open.delete(indent))) return [];
    const status = note || mark === '﹣' ? 'skipped' : mark === '✖' ? 'failed' : 'passed';
    const detail = printed;
    printed = [];
    return { title, name: qualified(...suites.above(indent), title), status, detail };
  });
}

/** The closing list has each failure's file and message, and the tree above it has the suites. */
function failuresIn(after: string[], failed: ReturnType<typeof testsIn>): Failure[] {
  return blocksIn(after, /^test at (.+?):\d+:\d+$/)
    .filter(({ detail: [heading = ''] }) => !/ms\) # /.test(heading))
    .map(({ head: [file = ''], detail: [heading = '', ...detail] }, at) => {
      const title = RESULT.exec(heading)?.[2];
      const name = failed[at]?.title === title ? failed[at]?.name : title;
      // Of a file that fails to load, the list says only that it failed.
      return name === file ? { name, detail: failed[at]?.detail ?? [] } : { name: qualified(file, name), detail };
    });
}

function read({ body, summary, after, end }: Run): Reading {
  const tests = testsIn(body);
  const named = readingOf(
    tests.filter((test) => !isEmptyFile(test)),
    end,
  );
  const counts = after.join('\n');
  const failed = sumOf(counts, /^ℹ (?:fail|cancelled) (\d+)$/gm);
  return {
    ...named,
    passed: Math.max(0, sumOf(summary, /(\d+)/g) - tests.filter(isEmptyFile).length),
    // The summary also counts each test whose subtest failed.
    failed: failed && (named.failed || failed),
    skipped: sumOf(counts, /^ℹ (?:skipped|todo) (\d+)$/gm),
    failures: failuresIn(
      after,
      tests.filter(({ status }) => status === 'failed'),
    ),
  };
}

export const nodeSpec: Reader = (lines) => [
  ...runsIn(lines, /^ℹ pass \d+$/, CLOSING).map(read),
  ...runsIn(lines, /^Could not find '.*'$/).map(({ end }) => nothingRan(end)),
];
