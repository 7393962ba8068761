import { type CheckResult, passes } from '../../checks/check-result.ts';
import type { Judged } from '../../checks/old-failures.ts';
import { isFileName } from '../../runners/reading.ts';

/**
 * What a check made of altered files. Two kinds of failure say nothing about assertions: `broke`, where the code did
 * not compile or load, and `crashed`, where it threw as a test ran it.
 */
export type Reading = 'passed' | 'failed' | 'crashed' | 'broke' | 'hung';

const DOES_NOT_LOAD = new RegExp(
  [
    /\b(?:Syntax|Indentation|Tab|Import|ModuleNotFound|Load|Compile|TokenMissing|Parse)Error\b(?!.*\bJSON\b)/,
    /ERR_MODULE_NOT_FOUND|Cannot find (?:module|package)|Failed to (?:load|resolve)|Transform failed|suite failed to run/,
    /\[(?:build|setup) failed\]|could not compile|COMPILATION ERROR|Compilation failed|ERROR collecting/,
    /\berror(?: (?:TS|CS|FS)\d+|\[E\d+\])|\b[sS]yntax error|Parse error|^\S+\.\w+:\d+(?::\d+)?: (?:fatal )?error: (?!-\[|\S+ : XCT)/,
    /^(?:\.\/)?\S+\.go:\d+:\d+: |undefined reference to/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'm',
);
const ASSERTS =
  /\bAssertion(?:Error|Failed)|\bERR_ASSERTION\b|\bexpect\(.*\)\.|^E +(?:assert |Failed: )|^\s*(?:expected|Expected)\b/m;
const LACKS_A_NAME = /is not a (?:function|constructor)|is not defined|has no attribute|undefined method/;
const THROWS = /\b[A-Z]\w*(?:Error|Exception)\b|^panic: /m;
/** A runner reports a file that crashed as it loaded as a failing test with the file's name. */
const namesAFile = (name: string): boolean =>
  isFileName(name.replace(/ \[ .* \]$/, '')) || name.includes('_FailedTest');

/** The tests that fail, and did not in the project. */
export const newFailures = (usual: Judged | undefined, { failures, failing }: CheckResult): string[] =>
  (failures?.map(({ name }) => name) ?? failing).filter((name) => !usual?.old?.includes(name));

const linesOf = ({ errors, output }: CheckResult): string[] => [...errors, ...output.split('\n')];

/** `usual` is the same check's result on the project's files. */
export function readingOf(usual: Judged | undefined, result: CheckResult): Reading {
  const names = newFailures(usual, result);
  if (passes(result) || (result.failures?.length && !names.length)) return 'passed';
  if (result.outcome === 'timeout') return 'hung';
  if (result.outcome !== 'fail') return 'broke';
  // What old failures print says nothing of this one.
  const old = new Set(usual ? linesOf(usual) : []);
  const printed = linesOf(result)
    .filter((line) => !old.has(line))
    .join('\n');
  if (ASSERTS.test(printed)) return 'failed';
  if (DOES_NOT_LOAD.test(printed)) return 'broke';
  if (names.length && names.every(namesAFile)) return 'broke';
  // A check that runs tests, and failed in none, was stopped by its compiler or its linter.
  if (usual?.tests && !names.length && !result.tests?.failed) return 'broke';
  return THROWS.test(printed) ? 'crashed' : 'failed';
}

/** `result` is that of the first check that did not pass. */
export type Trial = { reading: Reading; result?: Judged };

/** The check failed only for want of a file or a name, as any test does that so much as mentions new code. */
export const onlyLacksCode = ({ reading, result }: Trial): boolean =>
  reading === 'broke' || (reading === 'crashed' && !!result && linesOf(result).some((line) => LACKS_A_NAME.test(line)));
