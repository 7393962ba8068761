import type { CheckResult } from '../engine/checks/check-result.ts';
import { isListed, oldFailuresIn } from '../engine/checks/old-failures.ts';
import { standingChecks } from '../engine/checks/standing.ts';
import { faultsText, testsText } from '../engine/checks/wording.ts';
import { latestCheck, latestChecks } from '../engine/mission/state/checks.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import { wideChecks } from '../engine/mission/state/mission.ts';
import { isAddedSuite } from '../engine/mission/state/planning.ts';
import { union } from '../engine/union.ts';
import { clip, counted, lines, oneLine } from '../engine/wording.ts';

const BROKEN_SHOWN = 2;

export const runningText = ({ baseline: { running } }: Mission): string | undefined =>
  running && `running \`${oneLine(running, 120)}\` for the baseline`;

const failedBefore = (m: Mission): string[] => union(m.baseline.failures.map(({ name }) => name));

/** The mission-wide checks that fail in some other way than in tests that have names. */
const broken = (m: Mission): CheckResult[] =>
  wideChecks(m)
    .flatMap((command) => latestCheck(m, command)?.result ?? [])
    .filter(
      ({ command, outcome, failures }) =>
        outcome === 'fail' && !failures?.length && !m.baseline.faults.some((fault) => fault.command === command),
    );

/** What the planner should know before the first agent starts. */
export function baselineForPlanner(m: Mission): string {
  const unlisted = failedBefore(m).filter((name) => !isListed(m, name));
  const added = wideChecks(m).filter((command) => isAddedSuite(m.planning, command));
  return lines(
    added.map(
      (command) =>
        `[MISSION] No mission-wide check ran the project’s whole suite, so Mission added \`${command}\`. It stays, and the plan need not list it.`,
    ),
    broken(m)
      .slice(0, BROKEN_SHOWN)
      .map(
        ({ command, errors, output }) =>
          `[MISSION] \`${oneLine(command, 160)}\` fails before any work: ${oneLine(errors.join(' | ') || output, 300)}\nIt must pass in the end. Unless a feature will see to that, mend the plan first. Old failing tests can be excused only in a check that runs them all and nothing after them.`,
      ),
    unlisted.length &&
      `[MISSION] These tests fail before any work: ${clip(testsText(unlisted, 20), 1200)}.\nDo this ahead of the next step: add those that are not this mission’s to mend to the top of the plan, as "knownFailures": [names, or their files]. A feature that is to mend one needs a check of its own that runs it. The person is asked about any other at the end.`,
  );
}

export function baselineForPerson(m: Mission): string[] {
  const names = failedBefore(m);
  return [
    ...broken(m).map(
      ({ command }) =>
        `[MISSION] \`${oneLine(command, 200)}\` fails before any work, and must pass for the mission to complete.`,
    ),
    ...(names.length
      ? [`[MISSION] Before any work, ${counted(names.length, 'test fails', 'tests fail')}: ${testsText(names, 3)}.`]
      : []),
  ];
}

export function mendChecksText(m: Mission): string {
  const { faults } = m.baseline;
  const stands = faults.some(({ kind }) => kind === 'no-command')
    ? ' If a feature will provide the command, keep it as it is.'
    : '';
  return `${faultsText(faults, m.settings.checkTimeoutSeconds)}${stands}`;
}

/** The tests that failed before the mission and still do, each with the reason that it was let stand. */
export function stillFailing(m: Mission): string[] {
  const current = new Set(standingChecks(m));
  const results = latestChecks(m).flatMap(({ result }) => (current.has(result.command) ? result : []));
  const why = (name: string): string =>
    isListed(m, name)
      ? ' (in the plan’s knownFailures)'
      : m.baseline.answer === 'leave'
        ? ' (you agreed to leave it)'
        : '';
  return oldFailuresIn(results).map((name) => name + why(name));
}
