import type { Baseline } from '../mission/state/baseline.ts';
import { keyOfFailure } from '../mission/state/baseline.ts';
import type { WithFeatures } from '../mission/state/feature.ts';
import { isSettled } from '../mission/state/feature.ts';
import type { Planning } from '../mission/state/planning.ts';
import { isAddedSuite } from '../mission/state/planning.ts';
import { union } from '../union.ts';
import type { CheckResult } from './check-result.ts';

// A test that failed at the baseline, and fails in the same way now, is no agent's doing.

/** All that says which failures are excused. */
export type Yardstick = WithFeatures & { baseline: Baseline; planning: Planning };

/** `old` names the failing tests that are excused, and `unlisted` those that would be if the plan listed them. */
export type Judged = CheckResult & { old?: string[]; unlisted?: string[] };

const BEFORE_A_PART = /(?:^|[\s.:/#(])$/;
const AFTER_A_PART = /^(?:$|[.:/#()[]| [>›([])/;

/** Runners qualify a test's name with its file and suite. The plan may give any whole part: the test, or all its file. */
function isNamedBy(name: string, given: string): boolean {
  for (let at = name.indexOf(given); at >= 0; at = name.indexOf(given, at + 1))
    if (BEFORE_A_PART.test(name.slice(Math.max(0, at - 1), at)) && AFTER_A_PART.test(name.slice(at + given.length)))
      return true;
  return false;
}

export const isListed = ({ planning }: Yardstick, name: string): boolean =>
  planning.plan?.knownFailures?.some((given) => isNamedBy(name, given)) ?? false;

/**
 * A feature's own check says when it is done, so a test that fails there is taken to be what it must mend. That does not
 * hold for one that is simply the project's suite, in which other tests pass.
 */
function definesAFeature({ features, planning }: Yardstick, { command, tests }: CheckResult): boolean {
  const isSuite = planning.plan?.checks.includes(command) && !!tests?.passed;
  return features.some(({ spec }) => spec.loop?.until === command || (spec.check === command && !isSuite));
}

/**
 * Tests that were written ahead of the mission fail in new ways as it goes on: first their file does not load, and then
 * they lack one function. That counts only when a single feature is left.
 */
const awaitsLaterWork = (m: Yardstick, name: string): boolean =>
  m.baseline.failures.some((before) => name.startsWith(before.name) && isNamedBy(name, before.name)) &&
  !isListed(m, name) &&
  m.features.filter((feature) => feature.spec.kind === 'work' && !isSettled(feature)).length > 1;

/** The result as it counts: one that fails only in excused tests has the outcome `known-failures`. */
export function judged(m: Yardstick, result: Judged): Judged {
  if (!result.failures?.length || !(result.outcome === 'fail' || result.outcome === 'known-failures')) return result;
  const before = new Set(m.baseline.failures.map(keyOfFailure));
  const same = result.failures.flatMap((failure) =>
    before.has(keyOfFailure(failure)) || awaitsLaterWork(m, failure.name) ? failure.name : [],
  );
  const needsListing = m.baseline.answer === 'mend' || definesAFeature(m, result);
  const old = needsListing ? same.filter((name) => isListed(m, name)) : same;
  const unlisted = m.baseline.answer === 'mend' ? [] : same.filter((name) => !old.includes(name));
  return { ...result, old, unlisted, outcome: old.length === result.failures.length ? 'known-failures' : 'fail' };
}

/** The excused tests that still fail in these results. */
export const oldFailuresIn = (results: Judged[]): string[] => union(results.flatMap(({ old = [] }) => old));

/** Those of them that neither the plan nor the person has let stand. Nobody is asked about a suite that the engine added. */
export const unanswered = (m: Yardstick, results: Judged[]): string[] =>
  m.baseline.answer
    ? []
    : oldFailuresIn(results.filter(({ command }) => !isAddedSuite(m.planning, command))).filter(
        (name) => !isListed(m, name),
      );
