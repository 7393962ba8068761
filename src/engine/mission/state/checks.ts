import type { CheckResult } from '../../checks/check-result.ts';
import type { Event } from '../../journal/events.ts';

/** For each command. Every hook that commits reads the whole state, so it must not grow with each run. */
const RUNS_ELSEWHERE_KEPT = 16;

export type CheckRun = { tree: string; result: CheckResult };

/** A command's latest run in the project's folder, and whether any run there has failed. */
export type CheckRecord = CheckRun & { everFailed: boolean };

/** Where a check runs: in the project's own folder, or in any other. */
export type Where = 'project' | 'elsewhere';

/**
 * Results by command and tree. Runs elsewhere stand apart even for an equal tree, since a tree leaves out ignored files.
 * The key is `$ command`, so that no command can name a property of Object.
 */
export type Checks = { project: Record<string, CheckRecord>; elsewhere: Record<string, CheckRun[]> };

type WithChecks = { checks: Checks };

export const noChecks = (): Checks => ({ project: {}, elsewhere: {} });

const keyOf = (command: string): string => `$ ${command}`;

export const latestCheck = ({ checks }: WithChecks, command: string): CheckRecord | undefined =>
  checks.project[keyOf(command)];
export const latestChecks = ({ checks }: WithChecks): CheckRecord[] => Object.values(checks.project);

export function resultOn(m: WithChecks, command: string, tree: string, where: Where): CheckResult | undefined {
  const runs = where === 'project' ? [latestCheck(m, command)] : m.checks.elsewhere[keyOf(command)];
  return runs?.findLast((run) => run?.tree === tree)?.result;
}

export function evolveChecks(m: WithChecks, event: Event): void {
  const { project, elsewhere } = m.checks;
  if (event.type === 'checked')
    for (const result of event.results) {
      const everFailed = latestCheck(m, result.command)?.everFailed || result.outcome === 'fail';
      project[keyOf(result.command)] = { result, tree: event.tree, everFailed };
    }
  if (event.type === 'checked-elsewhere')
    for (const result of event.results) {
      const key = keyOf(result.command);
      elsewhere[key] = [...(elsewhere[key] ?? []), { tree: event.tree, result }].slice(-RUNS_ELSEWHERE_KEPT);
    }
}
