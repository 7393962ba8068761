import type { CheckResult } from '../checks/check-result.ts';
import { commandsOf, failedOf, failureText } from '../checks/results.ts';
import { inFiles, isTest } from '../guard/areas.ts';
import type { Event, Reported } from '../journal/events.ts';
import { featureOf, featuresOf, idsOf, type Lease, type Mission, writersOf } from '../mission/state/mission.ts';
import { clip, lines, oneLine } from '../wording.ts';
import { type Assessment, type Evidence, faulted, signatureOf } from './evidence.ts';
import { type Issue, isBlocking, issueText, type Report, SEVERITIES } from './replies.ts';

const keyOf = ({ feature, file, description }: Issue): string =>
  JSON.stringify([
    feature,
    file,
    description
      .toLowerCase()
      .replace(/[^\p{L}]+/gu, ' ')
      .trim(),
  ]);

/** An issue that comes back after a worker was sent to fix it rises one level above what it was. */
function escalated(m: Mission, features: string[], issues: Issue[]): Issue[] {
  const earlier = new Map(
    featuresOf(m, features)
      .flatMap(({ toFix = [] }) => toFix)
      .map((issue) => [keyOf(issue), issue]),
  );
  return issues.map((issue) => {
    const before = earlier.get(keyOf(issue));
    const level = Math.max(SEVERITIES.indexOf(issue.severity), before ? SEVERITIES.indexOf(before.severity) + 1 : 0);
    return { ...issue, severity: SEVERITIES[level] ?? 'CRITICAL' };
  });
}

export function assessReport(
  m: Mission,
  lease: Lease,
  report: Report,
  evidence: Evidence<unknown>,
  changes: Reported['changes'],
): Assessment {
  const { features, job } = lease;
  const only = features.length === 1 ? features[0] : undefined;
  const attributed = <T extends { feature?: string }>(item: T): T => ({ ...item, feature: item.feature ?? only });
  const issues = escalated(m, job === 'judge' ? features : [], report.issues.map(attributed));
  const assertions = report.assertions.map(attributed);
  const verdict = issues.some(isBlocking) ? 'FAIL' : report.verdict;
  const reported: Reported = {
    features,
    job,
    verdict,
    summary: report.summary,
    assertions,
    issues,
    changes,
    tree: evidence.tree,
  };
  if (job === 'tests-first')
    return { success: false, how: 'wrote tests first', accepted: [{ type: 'reported', report: reported }] };

  const failed = failedOf(evidence.results);
  if (report.verdict === 'PASS') {
    if (report.issues.some(isBlocking) || assertions.some(({ holds }) => !holds))
      return faulted(
        'blocking-issues',
        'A PASS cannot list a CRITICAL or HIGH issue, or an assertion that does not hold. Report FAIL.',
      );
    if (failed.length && (evidence.busy || writersOf(m).length > 1))
      return { success: false, how: 'PASS set aside: checks fail beside a worker', accepted: [] };
    if (failed.length)
      return faulted(
        'checks-failing',
        lines(
          'A PASS needs passing checks.',
          failureText(failed),
          'Write or mend the tests if they are at fault. If the source is, report FAIL.',
        ),
        signatureOf(failed),
      );
  }
  if (verdict === 'FAIL') return failure(m, reported, failed);
  const passed = featuresOf(m, features).filter(({ status }) => status === 'implemented');
  const completed = idsOf(passed).map((feature): Event => ({ type: 'completed', feature }));
  return { success: true, how: 'PASS', accepted: [{ type: 'reported', report: reported }, ...completed] };
}

/** Fails the features that the findings name, or all of the validator's when a finding names none. */
function failure(m: Mission, report: Reported, failed: CheckResult[]): Assessment {
  const untrue = report.assertions.filter(({ holds }) => !holds);
  const named = [...report.issues.filter(isBlocking), ...untrue].map(({ feature }) => feature ?? '');
  const judged = featuresOf(m, [...new Set(named)]).filter(
    ({ spec, status }) => spec.kind === 'work' && (status === 'implemented' || status === 'completed'),
  );
  const allKnown = named.length > 0 && named.every((id) => idsOf(judged).includes(id));
  const failing = [...new Set([...idsOf(judged), ...(allKnown ? [] : report.features)])];
  const concerns =
    (id: string) =>
    ({ feature }: { feature?: string }): boolean =>
      feature === id || !failing.includes(feature ?? '');
  // With one feature at fault, its next worker answers for every red check. With several, none could alone.
  const owed = failing.length === 1 && !m.features.some(({ status }) => status === 'failed') ? commandsOf(failed) : [];
  const events = failing.map((id): Event => {
    const issues = report.issues.filter(concerns(id));
    const findings = lines(
      `A validator failed it: ${clip(report.summary, 600)}`,
      issues.map((issue) => `- ${oneLine(issueText(issue), 500)}`),
      untrue
        .filter(concerns(id))
        .map(({ claim, evidence }) => oneLine(`- Does not hold: ${claim}${evidence ? ` (${evidence})` : ''}`, 400)),
    );
    // Beside other workers, the next one would be refused the very file that it is sent to mend.
    const files = featureOf(m, id)?.spec.files;
    const alone =
      files && issues.some(({ file }) => file && !inFiles(file, files) && !isTest(file, m.settings.testGlobs));
    return {
      type: 'failed',
      feature: id,
      reason: lines(clip(findings, 5000), failureText(failed)),
      owed,
      issues,
      alone,
    };
  });
  if (!failing.length)
    events.push({
      type: 'asked',
      question: { kind: 'critical', text: `The validator failed the mission: ${clip(report.summary, 600)}` },
    });
  const critical = report.issues.find(({ severity }) => severity === 'CRITICAL');
  const isFirst = !m.reports.some(({ issues }) => issues.some(({ severity }) => severity === 'CRITICAL'));
  if (critical && isFirst && m.settings.persistence === 'cautious')
    events.push({
      type: 'asked',
      question: { kind: 'critical', text: `The validator found: ${clip(issueText(critical), 600)}` },
    });
  // Each validator words its findings anew, so their words are no part of the signature.
  return {
    success: false,
    how: 'FAIL',
    signature: `FAIL ${signatureOf(failed)}`,
    failing,
    accepted: [{ type: 'reported', report }, ...events],
  };
}
