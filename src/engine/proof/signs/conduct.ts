import { isTest } from '../../ecosystems/layout.ts';
import { type Handoff, isBlocking } from '../../gate/replies.ts';
import type { Reported } from '../../journal/events.ts';
import { onlyWritesTests } from '../../mission/jobs.ts';
import type { Lease, Run } from '../../mission/state/agents.ts';
import { type Feature, featuresOf } from '../../mission/state/feature.ts';
import { handlerIds } from '../../mission/state/graph.ts';
import { layoutOf, type Mission } from '../../mission/state/mission.ts';
import { oneLine } from '../../wording.ts';
import type { Finding } from '../examination.ts';

/** What a lease keeps when its validator says, of these files, that something is wrong and yet passes them. */
export const keyOfBlockers = (tree: string): string => `blockers ${tree}`;

const WITHDRAWN =
  'Try that again yourself. If it is still wrong, report FAIL. If it is right, add a test that shows it, and then report PASS.';

/** What a report held against a feature, if anything. */
function objectionTo(id: string, { features, assertions, issues, summary }: Reported): string | undefined {
  const faults = [
    ...assertions.flatMap(({ feature, holds, claim }) => (holds ? [] : { feature, text: claim })),
    ...issues.filter(isBlocking).map(({ feature, description }) => ({ feature, text: description })),
  ];
  const isJudged = features.includes(id);
  const own = faults.find(({ feature }) => feature === id || (isJudged && !features.includes(feature ?? '')));
  return own?.text ?? (isJudged && !faults.length ? summary : undefined);
}

/** For a PASS on this tree. A side effect can be mended with no change to any file. */
export function withdrawnFailures(m: Mission, lease: Lease, tree: string): Finding[] {
  const failures = m.findings.reports.filter(
    (report) => report.verdict === 'FAIL' && report.tree === tree && !onlyWritesTests(report.job),
  );
  const finding = (text: string, feature?: string): Finding => ({
    kind: 'withdrawn-failure',
    feature,
    text,
    remedy: WITHDRAWN,
  });
  const earlier = featuresOf(m, lease.features).flatMap(({ spec }) => {
    const objection = spec.sideEffect
      ? undefined
      : failures.flatMap((report) => objectionTo(spec.id, report) ?? []).at(-1);
    if (objection === undefined) return [];
    return finding(
      `A validator failed it, and it was then passed with no file changed. The failure was: ${oneLine(objection, 200)}`,
      spec.id,
    );
  });
  if (earlier.length || !lease.raised.includes(keyOfBlockers(tree))) return earlier;
  const text =
    'The validator reported a serious issue or an assertion that does not hold, and then dropped it with no file changed.';
  return [finding(text, lease.features[0])];
}

const TESTS = /\b(?:tests?|specs?|coverage|flaky|snapshots?|fixtures?|CI|pruebas?|testes?)\b|测试|テスト|тест|테스트/i;
const ALSO_TESTS = /\b(?:with|and|plus|including)(?: \w+){0,2} tests?\b/gi;
const WRITES_TESTS = /^(?:(?:add|write)(?: [\w-]+){0,2} tests? (?:for|of|to|that|cover)|cover\b.*\bwith tests)/i;

function isAboutTests(m: Mission, { spec, handoffs }: Feature, { status }: Handoff): boolean {
  if (spec.files?.length && spec.files.every((path) => isTest(path, layoutOf(m)))) return true;
  if (handoffs.some((earlier) => earlier.status === 'blocked' && earlier.testsNeeded.length)) return true;
  if (WRITES_TESTS.test(spec.description)) return true;
  return status === 'needs-tests' && TESTS.test(spec.description.replace(ALSO_TESTS, ''));
}

const JUDGED = ['handed-off', 'needs-tests', 'checks-deferred', 'blocked', 'gave-up'];

/** What a worker that was cut short left is on no record. */
const mayHaveWorked = ({ work, outcome }: Run): boolean => !!work || (!!outcome && !JUDGED.includes(outcome.kind));

/** For a worker that changed no file. */
export function unexplainedIdleness(m: Mission, feature: Feature, handoff: Handoff): Finding[] {
  const { id, sideEffect, loop } = feature.spec;
  const isBuilt = m.agents.runs.some((run) => run.role === 'worker' && run.features.includes(id) && mayHaveWorked(run));
  if (isBuilt || sideEffect || loop || handlerIds(m).has(id) || isAboutTests(m, feature, handoff)) return [];
  const remedy =
    'Build the feature: a check that passes already does not show that it is there. If it only needs tests, hand off "needs-tests" with "testsNeeded". If you cannot build it, hand off "blocked". If it is there already, say where in your summary.';
  return [{ kind: 'no-change', feature: id, text: 'Its worker changed no file.', remedy }];
}
