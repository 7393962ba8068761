import { blocksIn, has, type Run, runsIn, since, sumOf } from './lines.ts';
import { nothingRan, type Reader, type Reading } from './reading.ts';

/** The line for a single class goes on with its time. */
const SUMMARY = /^(?:\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?$/;
const CLOSING = /^\[(?:INFO|ERROR|WARNING)\](?! Tests run:| Running | +T E S T S| No tests to run| Tests are skipped)/;
const NOTHING = /^\[INFO\] (?:No tests to run|Tests are skipped)\.$|^\[ERROR\] .*: No tests (?:were executed|matching)/;
const FAILURE = /^\[ERROR\] (?:(\S.*?)\(([\w.$]+)\)|(\S.*?)) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!$/;

/** A failure ends the build, so later modules, and phases after `test`, are left undone. */
export const mavenStopped = (lines: string[], command: string): boolean =>
  /\b(?:package|verify|install|deploy)\b/.test(command) ||
  has(
    lines,
    /^\[INFO\] .* SKIPPED$|^\[ERROR\] Failed to execute goal (?!.*There are test failures)|forked VM terminated/,
  );

/** `mvn package -DskipTests` never meant to test. */
const isOnlyABuild = (command: string): boolean =>
  /-D(?:skipTests|maven\.test\.skip)/.test(command) && !/ test\b/.test(command);

function read({ body, summary, end }: Run): Reading {
  const failed = sumOf(summary, /(?:Failures|Errors): (\d+)/g);
  const skipped = sumOf(summary, /Skipped: (\d+)/g);
  const own = since(body, /T E S T S/).filter((line) => !line.includes(' Tests run: '));
  return {
    passed: Math.max(0, sumOf(summary, /run: (\d+)/g) - failed - skipped),
    failed,
    skipped,
    failures: blocksIn(own, FAILURE, /^\[\w+\]/).map(({ head: [method, place, whole], detail }) => ({
      name: whole ?? `${place}.${method}`,
      detail,
    })),
    end,
  };
}

export const maven: Reader = (lines, command) => {
  const troubled = mavenStopped(lines, command);
  return [
    ...runsIn(lines, SUMMARY, CLOSING).map(read),
    ...runsIn(isOnlyABuild(command) ? [] : lines, NOTHING).map(({ end }) => nothingRan(end)),
  ].map((reading) => ({ ...reading, troubled, oneOfMany: true }));
};
