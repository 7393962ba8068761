import { steady } from './signature.ts';

const distinct = (lines: string[]): string[] => [...new Set(lines.map(steady))].filter(Boolean).sort();

const ANNOUNCES_FAILURE = /^(?:not ok \d|[✖●] |(?:--- )?FAIL(?:ED)?:? |\d+\) )|(?:\.\.\. FAILED|\*\*\*Failed.*)$/;

const ERROR = [
  /^(?:# )?(?:Uncaught )?[\w.]*(?:Error|Exception)(?: \[\w+\])?(?::|$)/,
  /^E {2,}(?!\s|\^+$)/, // pytest
  /^(?:error(?:\[\w+\])?|fatal|panic): (?![|>]-?$)/,
  /^\S+(?::\d+|\(\d+,\d+\)):? (?:- )?error\b|^\d+:\d+ +error /, // compilers and linters
  /^\S+\.go:\d+(?::\d+)?: /,
  /^(?:expected|actual|received|left|right)(?: \w+)?: (?![|>]-?$)/i,
  /^thread '.*panicked at /,
  /: (?:command )?not found$/,
];

/** Lines whose detail follows them. */
const OPENS_DETAIL = /^(?:error: [|>]-?$|thread '.*panicked at .*:$)/;
const ENDS_DETAIL = /^(?:code: |name: |stack: |\.\.\.$|note: |stack backtrace:|failures:|---- )/;
const SAYS_NOTHING =
  /^[\s[\]{}(),^]*$|^error: (?:[|>]-?|'test failed'|'\d+ subtests? failed')$|^[+-] (?:actual - expected|Expected|Received)$/;
const DIFF = /^[+-] +\S/;

function errorLines(lines: string[]): string[] {
  const found: string[] = [];
  let inDetail = false;
  for (const line of lines.map((each) => each.trim())) {
    if (ENDS_DETAIL.test(line)) inDetail = false;
    if (inDetail || (found.length > 0 && DIFF.test(line)) || ERROR.some((error) => error.test(line))) found.push(line);
    if (OPENS_DETAIL.test(line)) inDetail = true;
  }
  return found.filter((line) => !SAYS_NOTHING.test(line));
}

/** The errors in these texts, sorted and free of what varies from run to run. */
export const errorsIn = (texts: string[][]): string[] => distinct(texts.flatMap(errorLines));

/** Stands in for the errors of a tool whose format is unknown. */
export function lastWords(lines: string[]): string[] {
  return distinct(lines.filter((line) => line.trim()).slice(-20));
}

const CLUTTER = [
  /^(?:at )?(?:.* \()?node:(?:internal|async_hooks)|^(?:at|❯) .*node_modules|^(?:at )?new Promise \(<anonymous>\)/,
  /^(?:TAP version|# Subtest:|1\.\.\d+$|ok \d+ |[✔✓] |test .* \.\.\. ok$|=== (?:RUN|CONT|NAME|PAUSE)|--- PASS)/,
  /^-+ generated xml file: /,
  /^(?:[#ℹ] )?(?:duration_ms|(?:suites|cancelled|skipped|todo) 0$)/,
  /^(?:failureType|type): '|^(?:---|\.\.\.|stack: \|-)?$/,
];

/** The output from its first failure on, and its closing summary, without passes and runtime frames. */
export function excerpt(lines: string[], maxChars: number): string {
  const kept = lines
    .filter((line) => !CLUTTER.some((clutter) => clutter.test(line.trim())))
    .map((line) => line.replace(/([=_⎯-])\1{5,}/g, '$1$1$1'));
  const whole = kept.join('\n');
  if (whole.length <= maxChars) return whole.toWellFormed();

  const first = kept.findIndex((line) => ANNOUNCES_FAILURE.test(line.trim()) || errorLines([line]).length > 0);
  if (first < 0) return whole.slice(-maxChars).toWellFormed();
  const fromFailure = kept.slice(Math.max(0, first - 2)).join('\n');
  if (fromFailure.length <= maxChars) return whole.slice(-maxChars).toWellFormed();
  const ending = `\n…\n${fromFailure.slice(-Math.floor(maxChars / 4))}`;
  return (fromFailure.slice(0, maxChars - ending.length) + ending).toWellFormed();
}
