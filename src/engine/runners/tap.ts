import { captured, has, indentOf, outline, sumOf } from './lines.ts';
import { isEmptyFile } from './node-spec.ts';
import { isFileName, qualified, type Reader, type Reading, readingOf, type Test } from './reading.ts';

// TAP as node:test, vitest, mocha and others print it. It comes amid other output, which a strict parser would refuse.

const POINT = /^ *(not )?ok \d+(?: -)?(?: (.*?))??(?: ?(?<!\\)# (SKIP|TODO|time=).*?)?( \{)?$/i;
const PLAN = /^1\.\.(\d+)(?: #.*)?$/;
const TOTAL = /^# (?:tests|suites|pass|fail|cancelled|skipped|todo|duration_ms) +[\d.]+$/;

type Point = { title: string; path: string[]; status: Test['status']; indent: number; isParent: boolean };
/** `said` is the comments before a result, and `detail` the indented lines after it. */
type Result = Point & { said: string[]; detail: string[] };

const unescaped = (title: string): string => title.replace(/\\([#\\])/g, '$1');

function resultsIn(lines: string[]): Result[] {
  const results: Result[] = [];
  const suites = outline();
  // vitest gives a suite's result before its tests, in braces, and others after them.
  const usesBraces = has(lines, /^ *(?:not )?ok \d.* \{$/);
  let said: string[] = [];
  let yamlEnd: string | undefined;
  for (const line of lines) {
    const [last, indent] = [results.at(-1), indentOf(line)];
    const point = yamlEnd === undefined && POINT.exec(line);
    const subtest = yamlEnd === undefined && /^ *# Subtest: (.*)/.exec(line);
    if (subtest) suites.open(indent, unescaped(subtest[1] ?? ''));
    else if (point) {
      const [, not, escaped = '', directive = '', opens] = point;
      const title = unescaped(escaped);
      const status = /skip|todo/i.test(directive) ? 'skipped' : not ? 'failed' : 'passed';
      const isParent = !!opens || (!!last && last.indent > indent && !usesBraces);
      results.push({ title, path: suites.above(indent), status, indent, isParent, said, detail: [] });
      if (opens) suites.open(indent, title);
      said = [];
    } else if (line === yamlEnd) yamlEnd = undefined;
    else if (yamlEnd === undefined && last && !last.detail.length && line.trim() === '---')
      yamlEnd = line.replace('---', '...');
    else if (line.startsWith('# ')) said.push(line.slice(2));
    else if (last && indent > last.indent && !/^ *1\.\.\d+$/.test(line)) last.detail.push(line.slice(last.indent));
  }
  return results;
}

const isSuite = ({ detail }: Result): boolean => detail.includes("  type: 'suite'");

/** A suite is a test of its own only where it fails by itself, as in a hook. */
const countsAsTest = (result: Result): boolean =>
  result.isParent || isSuite(result)
    ? result.status === 'failed' &&
      result.detail.length > 0 &&
      !has(result.detail, /^ {2}failureType: 'subtestsFailed'/)
    : true;

function testOf({ title, path, status, said, detail }: Result): Test {
  if (!path.length && isFileName(title)) return { name: title, status, detail: [...said, ...detail] };
  const [file] = captured(detail, /^ {2}location: '(.+):\d+:\d+'$/);
  return { name: qualified(file, ...path, title), status, detail };
}

const isOwnLine = (line: string): boolean => [POINT, PLAN, TOTAL, /^ *(?:\}|\.\.\.)$/].some((own) => own.test(line));

/** Whether the plan and the totals count no more results than are listed. */
function isWhole(lines: string[], results: Result[], totals: string): boolean {
  const plans = captured(lines, PLAN);
  return (
    plans.length > 0 &&
    sumOf(plans.join(), /(\d+)/g) === results.filter(({ indent }) => !indent).length &&
    sumOf(totals, /(?:tests|suites) +(\d+)/g) <= results.length
  );
}

function read(lines: string[], offset: number): Reading[] {
  const results = resultsIn(lines);
  const tests = results.filter(countsAsTest).map(testOf);
  const named = readingOf(
    tests.filter((test) => !isEmptyFile(test)),
    offset + lines.findLastIndex(isOwnLine),
  );
  const totals = lines.filter((line) => TOTAL.test(line)).join('\n');
  if (isWhole(lines, results, totals)) return [{ ...named, troubled: has(lines, /^Bail out!|^# Error: /) }];
  if (!totals.includes('# pass')) return named.failed ? [{ ...named, rough: true, troubled: true }] : [];
  const [passed, failed] = [sumOf(totals, /pass +(\d+)/g), sumOf(totals, /(?:fail|cancelled) +(\d+)/g)];
  return [{ ...named, passed, failed, skipped: sumOf(totals, /(?:skipped|todo) (\d+)/g), troubled: true }];
}

/** mocha gives no version, so a run also starts after the totals of another. */
const startsRun = (line: string, before: string): boolean =>
  /^TAP version \d+$/.test(line) || (TOTAL.test(before) && line !== '' && !/^# |^1\.\./.test(line));

export const tap: Reader = (lines) => {
  const starts = lines.flatMap((line, at) => (at === 0 || startsRun(line, lines[at - 1] ?? '') ? at : []));
  return starts.flatMap((start, index) => read(lines.slice(start, starts[index + 1]), start));
};
