import { failedOf } from '../../engine/checks/check-result.ts';
import { type Failed, failedFrom } from '../../engine/proof/fresh/clean-copy.ts';
import { fenceFor } from '../../engine/proof/fresh/fence.ts';
import type { LeavesOut } from '../../engine/proof/fresh/ignored-files.ts';
import { hashOf } from '../../engine/runners/signature.ts';
import { runInCopy } from '../checks/run-checks.ts';
import type { Ports } from '../ports.ts';
import type { Work } from './examiner.ts';

const RESULTS_KEPT = 16;

/** Each gives the first command that fails, or null. */
export type CopyRuns = {
  check(commands: string[]): Promise<Failed | null>;
  /** Later checks use what it installed. */
  setUp(setup: string): Promise<Failed | null>;
};

/** Gives `action` a copy of the work's files. Undefined if none can be made. */
export function inCopyOf<T>(
  ports: Ports,
  { m, tree }: Work,
  leavesOut: LeavesOut | undefined,
  action: (runs: CopyRuns) => Promise<T>,
): Promise<T | undefined> {
  return ports.workspace.inCopy(async (copy) => {
    const { folder } = copy;
    let { env } = copy;
    const run = async (command: string) => failedOf([await runInCopy(ports, m, command, { folder, env, tree })])[0];
    await copy.fill(tree, []);
    return action({
      async check(commands) {
        for (const command of commands) {
          const failure = await run(command);
          if (failure) return failedFrom(failure);
        }
        return null;
      },
      async setUp(setup) {
        const hasPython = m.workspace.surveyed?.survey.packages.some(({ ecosystems }) => ecosystems.includes('python'));
        const { prepare, forSetup, forChecks } = fenceFor(setup, copy, !!hasPython);
        env = forSetup;
        const timeoutMs = m.settings.checkTimeoutSeconds * 1000;
        if ((await ports.runCheck(prepare, { folder, env, timeoutMs, mission: m.id })).code !== 0)
          return notRun(setup, 'no environment of its own could be made for "setup"');
        const failure = await run(setup);
        env = forChecks;
        // A set-up need not run any tests.
        return failure && failure.outcome !== 'no-tests' ? failedFrom(failure) : null;
      },
    });
  }, leavesOut);
}

export const notRun = (command: string, noFault: string): Failed => ({ command, output: '', error: '', noFault });

/** Whether the command passes in a copy that lacks nothing. If not, its failure in any other copy shows nothing. */
export const passesInFullCopy = async (ports: Ports, work: Work, command: string): Promise<boolean> =>
  (await inCopyOf(ports, work, undefined, ({ check }) => check([command]))) === null;

/** Finds the result only once for the same `inputs`. */
export async function once(
  ports: Ports,
  inputs: unknown[],
  find: () => Promise<Failed | null>,
): Promise<Failed | null> {
  const key = hashOf(inputs);
  const kept = ports.notes.copies.read() ?? [];
  const known = kept.find(([each]) => each === key);
  if (known) return known[1];
  const result = await find();
  ports.notes.copies.write([...kept.slice(1 - RESULTS_KEPT), [key, result]]);
  return result;
}
