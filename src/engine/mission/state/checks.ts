import type { CheckResult } from '../../checks/check-result.ts';
import { passes } from '../../checks/check-result.ts';
import type { Judged, Yardstick } from '../../checks/old-failures.ts';
import { judged } from '../../checks/old-failures.ts';
import type { Event } from '../../journal/events.ts';
import type { Conversation } from './conversation.ts';

/** For each command. Every hook that commits reads the whole state, so it must not grow with each run. */
const RUNS_ELSEWHERE_KEPT = 16;

export type CheckRun = { tree: string; result: Judged };

/** A command's latest run in the project's folder, and its latest pass there. */
export type CheckRecord = CheckRun & {
  at: number;
  passed?: { tree: string; at: number };
  everFailed: boolean;
  /** It passed and then failed on the same files. */
  flaky?: boolean;
};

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

export function evolveChecks(
  m: WithChecks & Yardstick & { conversation: Conversation },
  event: Event,
  at: number,
): void {
  const { project, elsewhere } = m.checks;
  if (event.type === 'checked')
    for (const { names: _, ...ran } of event.results) {
      const [result, last] = [judged(m, ran), latestCheck(m, ran.command)];
      const everFailed = last?.everFailed || result.outcome === 'fail';
      const passed = passes(result) ? { tree: event.tree, at } : last?.passed;
      // The other way round is usual: an agent installs a dependency or starts a service, and no tree shows it.
      const flaky = last?.flaky || (last?.tree === event.before && passes(last.result) && !passes(result));
      project[keyOf(result.command)] = { result, tree: event.tree, at, passed, everFailed, flaky };
    }
  // The person may have installed what it lacked, which changes no tree.
  if (event.type === 'answered' && m.conversation.questions[0]?.kind === 'unusable-check')
    for (const command of m.baseline.accepted)
      if (latestCheck(m, command)?.result.outcome === 'fail') delete project[keyOf(command)];
  // What is excused may have changed. Without old failures nothing is, which keeps a long journal quick to read.
  if (m.baseline.failures.length && ['planned', 'answered', 'completed'].includes(event.type))
    for (const record of Object.values(project)) record.result = judged(m, record.result);
  if (event.type === 'checked-elsewhere')
    for (const result of event.results) {
      const key = keyOf(result.command);
      elsewhere[key] = [...(elsewhere[key] ?? []), { tree: event.tree, result }].slice(-RUNS_ELSEWHERE_KEPT);
    }
}
