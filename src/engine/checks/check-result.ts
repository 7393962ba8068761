import * as z from 'zod/mini';
import { failingTests } from '../runners/failing-tests.ts';
import { onlyTestsFail } from '../runners/other-trouble.ts';
import { countsOf, namesOf, outcomeOf } from '../runners/outcome.ts';
import { type Printed, readRun } from '../runners/read-run.ts';
import { hashOf, steady } from '../runners/signature.ts';
import { errorsOf, outputOf } from '../runners/telling.ts';
import { redact, secretsGivenIn } from '../secrets/redact.ts';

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

export type ShellRun = Printed & {
  code: number | null;
  timedOut: boolean;
  ms: number;
  /** It was ended because it waited for files to change. */
  watching?: boolean;
  /** For a command of several programs: at most one failed, and that kept no other from running. */
  failedAlone?: boolean;
};

const MAX_LISTED = 20;

export function readCheck(command: string, run: ShellRun, secrets: readonly string[] = []): CheckResult {
  // A secret that one line labels may stand bare in a test's name or message.
  const allSecrets = [...secrets, ...secretsGivenIn(run.output)];
  const mask = (text: string): string => redact(text, allSecrets).toWellFormed();
  const read = readRun(command, run, allSecrets);
  const outcome = run.watching ? 'watches' : run.timedOut ? 'timeout' : outcomeOf(command, run.code, read);
  const known = { command, outcome, code: run.code ?? undefined, ms: run.ms } as const;
  const counted = { ...known, tests: countsOf(command, read), names: namesOf(read, mask) };
  if (outcome === 'pass') return { ...counted, output: '', failing: [], errors: [], signature: '' };

  const failing = failingTests(read.readings, mask);
  const areAll = outcome === 'fail' && !read.isCut && onlyTestsFail({ ...run, command }, read.lines, read.readings);
  const told = { ...read, outcome, failing, areAll, mask };
  const errors = errorsOf(told);
  const ways = failing.map(({ name, message }) => [steady(name), message.map(steady)]);
  return {
    ...counted,
    output: outputOf(told),
    failing: failing.slice(0, MAX_LISTED).map(({ name }) => name),
    errors: errors.slice(0, MAX_LISTED),
    signature: hashOf([outcome, run.code, ways, errors]),
    failures: areAll ? failing.map(({ name, message }) => ({ name, signature: hashOf(message) })) : undefined,
  };
}

/** `known-failures` is never read from a run: the engine gives it when only tests that failed at the baseline fail. */
export const passes = ({ outcome }: CheckResult): boolean => outcome === 'pass' || outcome === 'known-failures';
export const failedOf = (results: CheckResult[]): CheckResult[] => results.filter((result) => !passes(result));
export const commandsOf = (results: CheckResult[]): string[] => results.map((result) => result.command);
export const failuresFirst = (results: CheckResult[]): CheckResult[] =>
  results.toSorted((a, b) => Number(passes(a)) - Number(passes(b)));
