import { blocksIn, has, pathsIn, type Run, runsIn, since, sumOf } from './lines.ts';
import { type Failure, qualified, type Reader, type Reading } from './reading.ts';

const SUMMARY = /^Tests: +\d+ [a-z]|^No tests found(?:,| related)/;
const CLOSING = /^(?:Snapshots:|Time:|Seed:|Ran all test suites|Test results written|Force exiting Jest)/;
const FILE = /^ ?(?:PASS|FAIL) +(.+?)(?: \([\d.]+ m?s(?:, .*)?\))?$/;
const NOT_LOADED = 'Test suite failed to run';

function filesIn(lines: string[]): { file: string; lines: string[] }[] {
  return blocksIn(['FAIL ./', ...lines], FILE).map(({ head: [file = ''], detail }) => ({
    file: file.replace(/^\.\//, ''),
    lines: detail,
  }));
}

function failuresIn(body: string[]): Failure[] {
  // A long run lists its failures a second time.
  return filesIn(since(body, /^Summary of all failing tests$/)).flatMap(({ file, lines }) =>
    blocksIn(lines, /^ {2}● (?!Console$)(.+)/, /^ {2}● |^Test Suites:|^Snapshot Summary|^ › |^-+\|/).map(
      ({ head: [title = ''], detail }) => ({
        name: title === NOT_LOADED ? file : qualified(file, ...title.split(' › ')),
        detail,
      }),
    ),
  );
}

const listed = (body: string[], test: RegExp): string[] =>
  filesIn(body).flatMap(({ file, lines }) => pathsIn(lines, test).map((path) => qualified(file, ...path)));

function read({ body, summary, end }: Run): Reading {
  const notLoaded = since(body, /^Summary of all failing tests$/).filter((line) => line === `  ● ${NOT_LOADED}`);
  return {
    passed: sumOf(summary, /(\d+) passed/g),
    failed: sumOf(summary, /(\d+) failed/g) + notLoaded.length,
    skipped: sumOf(summary, /(\d+) (?:skipped|todo)/g),
    failures: failuresIn(body),
    passes: listed(body, /^ +[✓√] (.+?)(?: \(\d+ m?s\))?$/),
    skips: listed(body, /^ +(?:○ skipped|✎ todo) (.+)/),
    troubled: has(body, /^Test Suites: (?!.*skipped).*\d of \d+ total/),
    end,
  };
}

export const jest: Reader = (lines) => runsIn(lines, SUMMARY, CLOSING).map(read);
