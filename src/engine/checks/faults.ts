import { inFiles } from '../ecosystems/globs.ts';
import type { CheckFault } from '../journal/events.ts';
import { hasBegun } from '../mission/state/agents.ts';
import { latestCheck } from '../mission/state/checks.ts';
import { modeOf } from '../mission/state/lifecycle.ts';
import type { Mission } from '../mission/state/mission.ts';
import { planOf, wideChecks } from '../mission/state/mission.ts';
import { checksOf } from '../plan/plan.ts';
import type { CheckResult } from './check-result.ts';

// Checks that no agent could make pass. They are found before a worker is spent on them: from their text where that
// shows it, and otherwise when they first run.

const NOT_FOUND =
  /(?:^|: )[^\s/:]+: (?:command )?not found$|command not found: [^\s/]+$|is not recognized as an internal/m;
/** What a task runner says of a task that it lacks, and the file that would define it. */
const NO_SUCH_TASK: [RegExp, string][] = [
  [/^.*(?:Missing script|error Command "[^"]+" not found|find a script named|Script not found).*$/m, 'package.json'],
  [/^make.*No rule to make target '[^']+'\. +Stop\.$/m, 'Makefile'],
];

const isOpenToDoubt = (m: Mission, command: string): boolean =>
  !m.baseline.accepted.includes(command) && !m.baseline.faults.some((fault) => fault.command === command);

/** The plan's checks of which nothing is known yet. */
export function untried(m: Mission): string[] {
  const plan = planOf(m);
  return (plan ? checksOf(plan) : []).filter((command) => !latestCheck(m, command) && isOpenToDoubt(m, command));
}

/** A feature may be about to provide the command. A planner can say so; of a person's own plan it is assumed. */
function lackIn(m: Mission, { code, output }: CheckResult): string | undefined {
  if (m.planning.file !== undefined) return undefined;
  const isPlanned = (file: string): boolean => m.features.some(({ spec }) => inFiles(file, spec.files ?? []));
  const task = NO_SUCH_TASK.map(([said, file]) => !isPlanned(file) && said.exec(output)?.[0]).find(Boolean);
  return task || (code === 127 || code === 9009 ? output.split('\n').find((line) => NOT_FOUND.test(line)) : undefined);
}

/** `m` is the mission before these results. Only a first run shows a fault: after that, an agent may be the cause. */
export function faultsIn(m: Mission, results: CheckResult[]): CheckFault[] {
  const first = new Set(untried(m));
  return results.flatMap((result): CheckFault[] => {
    const { command, outcome } = result;
    if (!first.has(command)) return [];
    if (outcome === 'watches') return [{ command, kind: 'watches', detail: '' }];
    if (outcome === 'timeout') return [{ command, kind: 'too-slow', detail: '' }];
    const detail = outcome === 'fail' ? lackIn(m, result) : undefined;
    return detail ? [{ command, kind: 'no-command', detail }] : [];
  });
}

/** A mission-wide check that has never finished in time. No feature made it so. */
export const wasAlwaysTooSlow = (m: Mission, { command, outcome }: CheckResult): boolean =>
  outcome === 'timeout' &&
  m.baseline.accepted.includes(command) &&
  wideChecks(m).includes(command) &&
  !latestCheck(m, command)?.passed;

/**
 * Whether the faults go to whoever wrote the plan, and not to the person. With no orchestrator an adviser's plan replaces
 * the old one unreviewed, which is safe only before any work.
 */
export const goBackToPlanner = (m: Mission): boolean =>
  m.baseline.faults.length > 0 &&
  m.planning.file === undefined &&
  !m.baseline.faults.some(({ kept }) => kept) &&
  (modeOf(m) !== 'direct' || (!hasBegun(m) && !m.baseline.faults.some(({ kind }) => kind === 'too-slow')));
