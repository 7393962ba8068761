import type { CheckResult } from '../../checks/check-result.ts';
import type { CheckFault, Event } from '../../journal/events.ts';
import { checksOf } from '../../plan/plan.ts';
import type { ChangedTest } from '../../proof/yardstick/reasons.ts';
import { union } from '../../union.ts';
import type { Conversation } from './conversation.ts';

export type FailedTest = NonNullable<CheckResult['failures']>[number];

/** A check's counts at the baseline. Its tests' names stay in the journal, since every hook reads the state. */
export type BaselineRun = { command: string; tests: NonNullable<CheckResult['tests']> };

/** What the checks showed before any agent had a hand in it. */
export type Baseline = {
  /** The check that is running for it now. */
  running?: string;
  /** The tests that failed before the first worker or validator. */
  failures: FailedTest[];
  runs: BaselineRun[];
  /** The files of earlier tests that have changed since, for a reason that a validator gave. */
  changedTests: ChangedTest[];
  /** What the person said of those that the plan does not list. */
  answer?: 'leave' | 'mend';
  /** The text of the present plan's checks has been looked over. */
  vetted: boolean;
  /** No worker starts while there is one. `kept` marks one that a new plan still has, which is then the person's. */
  faults: (CheckFault & { kept?: true })[];
  /** Commands that stand in spite of a fault. */
  accepted: string[];
};

export const noBaseline = (): Baseline => ({
  failures: [],
  runs: [],
  changedTests: [],
  vetted: false,
  faults: [],
  accepted: [],
});

export const keyOfFailure = ({ name, signature }: FailedTest): string => `${signature} ${name}`;

export function evolveBaseline(
  { baseline, conversation }: { baseline: Baseline; conversation: Conversation },
  event: Event,
): void {
  const accept = (isAccepted: (fault: CheckFault) => boolean): void => {
    baseline.accepted = union(
      baseline.accepted,
      baseline.faults.filter(isAccepted).map(({ command }) => command),
    );
    baseline.faults = baseline.faults.filter((fault) => !isAccepted(fault));
  };
  switch (event.type) {
    case 'baseline-running':
      baseline.running = event.command;
      return;
    case 'checked': {
      baseline.running = undefined;
      if (!event.baseline) return;
      for (const { command, tests } of event.results)
        baseline.runs = [
          ...baseline.runs.filter((run) => run.command !== command),
          ...(tests ? [{ command, tests }] : []),
        ];
      const all = [...baseline.failures, ...event.results.flatMap(({ failures = [] }) => failures)];
      baseline.failures = [...new Map(all.map((failure) => [keyOfFailure(failure), failure])).values()];
      return;
    }
    case 'examined':
      baseline.changedTests = event.changedTests ?? baseline.changedTests;
      return;
    case 'leased':
    case 'resumed':
    case 'exited':
      baseline.running = undefined;
      return;
    case 'vetted':
      baseline.vetted = true;
      baseline.faults.push(...event.faults);
      return;
    case 'planned': {
      const commands = new Set(checksOf(event.plan));
      baseline.vetted = false;
      baseline.faults = baseline.faults.flatMap((fault) =>
        commands.has(fault.command) ? { ...fault, kept: true } : [],
      );
      // The planner knows what Mission cannot: that a feature will provide the command.
      accept(({ kind }) => kind === 'no-command');
      return;
    }
    case 'answered': {
      const kind = conversation.questions[0]?.kind;
      if (kind === 'unusable-check') accept(() => true);
      if (kind === 'old-failures') baseline.answer = event.approves ? 'leave' : 'mend';
      return;
    }
  }
}
