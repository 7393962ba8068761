import { createHash } from 'node:crypto';
import * as z from 'zod/mini';
import { excerpt, failureIn, lastWords } from '../ecosystems/failure-output.ts';
import { countTests } from '../ecosystems/test-count.ts';
import { redact } from '../secrets/redact.ts';

export const checkResultSchema = z.object({
  command: z.string(),
  outcome: z.enum(['pass', 'known-failures', 'fail', 'timeout', 'no-tests', 'watches']),
  /** The exit code, if it ended by itself. */
  code: z.optional(z.number()),
  ms: z.number(),
  /** The most telling part; empty on a pass. */
  output: z.string(),
  failing: z.array(z.string()),
  errors: z.array(z.string()),
  /** Equal for two runs that failed in the same way; empty on a pass. */
  signature: z.string(),
  /** Absent when no runner's results could be read. */
  tests: z.optional(z.object({ passed: z.number(), failed: z.number(), skipped: z.number() })),
  /**
   * Present only when these failing tests are all that is wrong: the runner finished, and named each one.
   * A signature is equal for two runs in which the test failed in the same way.
   */
  failures: z.optional(z.array(z.object({ name: z.string(), signature: z.string() }))),
  /** The other tests, where the runner names them. Only a baseline's are stored. */
  names: z.optional(z.object({ passed: z.array(z.string()), skipped: z.array(z.string()) })),
});

export type CheckResult = z.infer<typeof checkResultSchema>;

export type ShellRun = {
  code: number | null;
  timedOut: boolean;
  output: string;
  ms: number;
  /** It was ended because it waited for files to change. */
  watching?: boolean;
};

const MAX_OUTPUT = 1500;
const MAX_LISTED = 20;
const SUMMARY_LINES = 12;
/** Also bounds the time that a pattern can spend on a line. */
const MAX_LINE = 300;
const NO_TESTS = 'No test ran. Skipped tests, and files that declare no test, do not count.\n';

const TERMINAL_CODES =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: terminal codes are what it removes
  /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g;

function outcomeOf(command: string, run: ShellRun, lines: string[], hasErrors: boolean): CheckResult['outcome'] {
  if (run.watching) return 'watches';
  if (run.timedOut) return 'timeout';
  const tests = countTests(lines);
  // A test file that fails to load also runs nothing, but its error is the news.
  if (run.code !== 0) return tests?.ran === 0 && !hasErrors ? 'no-tests' : 'fail';
  if (tests?.ran === 0) return 'no-tests';
  // `npm test || true` exits 0, and so does a package script that pipes. Failures further up may be a test's own subject.
  const failed = /[|;]/.test(command) ? tests?.failed : countTests(lines.slice(-SUMMARY_LINES))?.failed;
  return failed && !/(?:^|[\s(;&|])!\s/.test(command) ? 'fail' : 'pass';
}

/** Secrets are masked here, before any line is cut through the middle of one. */
export function readCheck(command: string, run: ShellRun, secrets: readonly string[] = []): CheckResult {
  const lines = redact(run.output.replace(TERMINAL_CODES, ''), secrets)
    .split(/\r\n?|\n/)
    .map((line) => line.slice(0, MAX_LINE).trimEnd().toWellFormed());
  const { failing, errors: known } = failureIn(lines);
  const outcome = outcomeOf(command, run, lines, failing.length + known.length > 0);
  if (outcome === 'pass') return { command, outcome, ms: run.ms, output: '', failing: [], errors: [], signature: '' };

  const errors = outcome === 'fail' && known.length === 0 ? lastWords(lines) : known;
  const preface = outcome === 'no-tests' ? NO_TESTS : '';
  const identity = JSON.stringify([outcome, run.code, failing, errors]);
  return {
    command,
    outcome,
    code: run.code ?? undefined,
    ms: run.ms,
    output: preface + excerpt(lines, MAX_OUTPUT - preface.length),
    failing: failing.slice(0, MAX_LISTED),
    errors: errors.slice(0, MAX_LISTED),
    signature: createHash('sha256').update(identity).digest('hex').slice(0, 12),
  };
}

/** `known-failures` is never read from a run: the engine gives it when only tests that failed at the baseline fail. */
export const passes = ({ outcome }: CheckResult): boolean => outcome === 'pass' || outcome === 'known-failures';
export const failedOf = (results: CheckResult[]): CheckResult[] => results.filter((result) => !passes(result));
export const commandsOf = (results: CheckResult[]): string[] => results.map((result) => result.command);
export const failuresFirst = (results: CheckResult[]): CheckResult[] =>
  results.toSorted((a, b) => Number(passes(a)) - Number(passes(b)));
