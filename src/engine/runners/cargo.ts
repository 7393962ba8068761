import { blocksIn, captured, has, type Run, runsIn, since, sumOf } from './lines.ts';
import { nothingRan, qualified, type Reader, type Reading } from './reading.ts';

const SUMMARY = /^test result: (?:ok|FAILED)\. \d+ passed/;
const CLOSING = /^error: (?:(?:doc)?test failed, to rerun|\d+ targets? failed)|^ {4}`.*`$|^all doctests ran in /;
const TARGET = /^ +(?:Running (?:unittests )?(\S+) \(.*[/\\]([^/\\]+)-[\da-f]+(?:\.exe)?\)|Doc-tests (\S+))$/;

function read({ body, summary, end }: Run): Reading {
  const [, file, program, crate] = TARGET.exec(body.findLast((line) => TARGET.test(line)) ?? '') ?? [];
  const named = (test: string): string => qualified(program ?? crate, file, test.replace(/ \(line \d+\)/, ''));
  const listed = (pattern: RegExp): string[] => captured(body, pattern).map(named);
  const details = new Map(
    blocksIn(body, /^---- (.+) stdout ----$/, /^failures:$/).map(({ head, detail }) => [head.join(), detail]),
  );
  const failing = has(body, /^failures:$/) ? captured(since(body, /^failures:$/), /^ {4}(\S.*)/) : [];
  return {
    passed: sumOf(summary, /(\d+) (?:passed|measured)/g),
    failed: sumOf(summary, /(\d+) failed/g),
    skipped: sumOf(summary, /(\d+) ignored/g),
    failures: failing.map((test) => ({ name: named(test), detail: details.get(test) ?? [] })),
    passes: listed(/^test (.+?)(?: - should panic)? \.\.\. ok$/),
    skips: listed(/^test (.+?)(?: - should panic)? \.\.\. ignored\b/),
    oneOfMany: true,
    end,
  };
}

/** cargo stops at the first test program that fails, and the tests of the later ones may be failing unseen. */
const ranEveryTarget = (lines: string[], command: string): boolean =>
  has(lines, /^error: \d+ targets? failed/) ||
  (command.match(/ --(?:lib|doc|bin|test)\b/g)?.length === 1 && !has(lines, /to rerun pass .-p /)) ||
  / --no-fail-fast\b/.test(command);

export const cargo: Reader = (lines, command) => {
  const troubled = !ranEveryTarget(lines, command) || has(lines, /^ +process didn't exit successfully/);
  return [
    ...runsIn(lines, SUMMARY, CLOSING).map((run) => ({ ...read(run), troubled })),
    ...runsIn(lines, /^ +Executable .*\(.+\)$/).map(({ end }) => nothingRan(end)),
    // With `-q`, a build without a run prints nothing.
    ...(/^cargo test [^;&|]*--no-run[^;&|]*$/.test(command) ? [nothingRan(0)] : []),
  ];
};
