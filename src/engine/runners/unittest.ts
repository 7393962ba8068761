import { blocksIn, has, type Run, runsIn, sumOf } from './lines.ts';
import { type Failure, lacksImport, type Reader, type Reading } from './reading.ts';

// Python's unittest, and Django, which runs it.

const CLOSING = /^(?:OK|FAILED|NO TESTS RAN)(?: \(|$)|^(?:Destroying|Preserving) test database/;
const NOT_LOADED = /^unittest\.loader\._FailedTest\./;

/** Before Python 3.11 the brackets hold only the class. */
const nameOf = (method = '', place = ''): string => (place.endsWith(`.${method}`) ? place : `${place}.${method}`);

const failuresIn = (body: string[]): Failure[] =>
  blocksIn(body, /^(?:FAIL|ERROR): (\S+) \(([\w.]+)\)(.*)$/).map(({ head: [method, place, subtest], detail }) => ({
    name: nameOf(method, place) + subtest,
    detail: detail.filter((line) => !/^(?:={70}|-{70})$/.test(line)),
  }));

/** With `-v`, a test's docstring comes between its name and how it ended. */
const listed = (body: string[], ending: RegExp): string[] =>
  blocksIn(body, /^(\w+) \(([\w.]+)\)(.*)$/, /^[=-]{70}$/).flatMap(({ head: [method, place, rest = ''], detail }) =>
    has([rest, ...detail], ending) ? nameOf(method, place) : [],
  );

/** A class that is skipped or fails as a whole is in the verdict but not in `Ran`, so the passes are counted if possible. */
function passedIn(body: string[], ran: number, others: number, named: number): number {
  const marks = body.findLast((line) => /^[.sFExu]+$/.test(line)) ?? '';
  const dots = marks.split('.').length - 1;
  return Math.min(ran, Math.max(ran - others, named, marks.length - dots === others ? dots : 0));
}

function read({ body, summary, after, end }: Run): Reading {
  const verdict = after.join('\n');
  const failed = sumOf(verdict, /(?:\(|, )(?:failures|errors|unexpected successes)=(\d+)/g);
  const skipped = sumOf(verdict, /(?:skipped|expected failures)=(\d+)/g);
  const passes = listed(body, /(?:^| \.\.\. )ok$/);
  const failures = failuresIn(body);
  return {
    passed: passedIn(body, sumOf(summary, /^Ran (\d+)/g), failed + skipped, passes.length),
    failed,
    skipped,
    failures: failures.map(({ name, detail }) => ({ name: name.replace(NOT_LOADED, ''), detail })),
    passes,
    skips: listed(body, / \.\.\. (?:skipped |expected failure)/),
    troubled: failures.some((failure) => NOT_LOADED.test(failure.name) && !lacksImport(failure)),
    end,
  };
}

export const unittest: Reader = (lines) => runsIn(lines, /^Ran \d+ tests? in [\d.]+s$/, CLOSING).map(read);
