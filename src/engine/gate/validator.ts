import type { CheckResult } from '../checks/check-result.ts';
import { commandsOf, failedOf } from '../checks/check-result.ts';
import { failureText } from '../checks/wording.ts';
import { fixUnmet, type Unmet, unmetIn, unmetText } from '../contract/fixes.ts';
import { featuresCovering } from '../contract/verdicts.ts';
import { inFiles } from '../ecosystems/globs.ts';
import { isTest } from '../ecosystems/layout.ts';
import { firstLines, gist } from '../gist.ts';
import type { Event, Reported } from '../journal/events.ts';
import { JOBS, onlyWritesTests } from '../mission/jobs.ts';
import type { Lease } from '../mission/state/agents.ts';
import { writersOf } from '../mission/state/agents.ts';
import { featureOf, featuresOf, idsOf, isCompleted, isFailed, isImplemented } from '../mission/state/feature.ts';
import type { Mission } from '../mission/state/mission.ts';
import { layoutOf } from '../mission/state/mission.ts';
import { keyOfBlockers } from '../proof/signs/conduct.ts';
import { clip, lines } from '../wording.ts';
import { type Assessment, type Evidence, faulted, signatureOf } from './evidence.ts';
import { PASS_WITH_BLOCKERS, validatorChecksFail } from './refusals.ts';
import { type Issue, isBlocking, issueText, type Report, SEVERITIES } from './replies.ts';

const FINDINGS_CHARS = 8000;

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
function withRaisedSeverity(m: Mission, features: string[], issues: Issue[]): Issue[] {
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
  const issues = withRaisedSeverity(
    m,
    JOBS[job].completes === 'features' ? features : [],
    report.issues.map(attributed),
  );
  const assertions = report.assertions.map(attributed);
  const verdict = issues.some(isBlocking) ? 'FAIL' : report.verdict;
  const reported: Reported = {
    features,
    job,
    verdict,
    summary: report.summary,
    assertions,
    issues,
    requirements: report.requirements,
    changedTests: report.changedTests,
    notes: report.notes,
    changes,
    tree: evidence.tree,
  };
  if (onlyWritesTests(job)) return { outcome: 'wrote-tests', events: [{ type: 'reported', report: reported }] };

  const failed = failedOf(evidence.results);
  if (report.verdict === 'PASS') {
    if (report.issues.some(isBlocking) || assertions.some(({ holds }) => !holds))
      return {
        fault: { rule: 'blocking-issues', reason: PASS_WITH_BLOCKERS, raised: [keyOfBlockers(evidence.tree)] },
        signature: 'blocking-issues',
      };
    if (failed.length && (evidence.busy || writersOf(m).length > 1)) return { outcome: 'pass-set-aside', events: [] };
    if (failed.length) return faulted('checks-failing', validatorChecksFail(failed), signatureOf(failed));
  }
  const unmet = unmetIn(m, lease, reported);
  if (verdict === 'FAIL') return failure(m, reported, failed, unmet);
  const fixing = fixUnmet(m, unmet);
  const passed = idsOf(featuresOf(m, features).filter(isImplemented)).filter((id) => !fixing.failed.includes(id));
  const completed = passed.map((feature): Event => ({ type: 'completed', feature }));
  return { outcome: 'pass', events: [{ type: 'reported', report: reported }, ...completed, ...fixing.events] };
}

/**
 * Fails the features that the findings name, or all of the validator's when a finding names none. An unmet statement
 * goes to a failing feature that covers it, or else to a fix. If there is no other fault, the features wait for that.
 */
function failure(m: Mission, report: Reported, failed: CheckResult[], unmet: Unmet[]): Assessment {
  const untrue = report.assertions.filter(({ holds }) => !holds);
  const named = [...report.issues.filter(isBlocking), ...untrue].map(({ feature }) => feature ?? '');
  const judged = featuresOf(m, [...new Set(named)]).filter(
    (feature) => feature.spec.kind === 'work' && (isImplemented(feature) || isCompleted(feature)),
  );
  const allKnown = named.length ? named.every((id) => idsOf(judged).includes(id)) : unmet.length > 0 && !failed.length;
  const failing = [...new Set([...idsOf(judged), ...(allKnown ? [] : report.features)])];
  const unmetOf = (feature: string): Unmet[] =>
    unmet.filter(({ id }) => idsOf(featuresCovering(m, id)).includes(feature));
  const assigned = new Set(failing.flatMap(unmetOf));
  const fixing = fixUnmet(
    m,
    unmet.filter((each) => !assigned.has(each)),
  );
  const concerns =
    (id: string) =>
    ({ feature }: { feature?: string }): boolean =>
      feature === id || !failing.includes(feature ?? '');
  // With one feature at fault, its next worker answers for every red check. With several, none could alone.
  const extraChecks = failing.length === 1 && !m.features.some(isFailed) ? commandsOf(failed) : [];
  const withinLimit = (text: string): string =>
    text.length <= FINDINGS_CHARS
      ? text
      : `${firstLines(text, FINDINGS_CHARS)}\nThe rest is in .mission/reports/round-${m.findings.reports.length + 1}.md.`;
  const events = failing.map((id): Event => {
    const issues = report.issues.filter(concerns(id));
    const findings = lines(
      `A validator failed it: ${gist(report.summary, 1500)}`,
      issues.map((issue) => `- ${gist(issueText(issue), 1500)}`),
      untrue
        .filter(concerns(id))
        .map(({ claim, evidence }) => gist(`- Does not hold: ${claim}${evidence ? ` (${evidence})` : ''}`, 800)),
    );
    // Beside other workers, the next one would be refused the very file that it is sent to mend.
    const files = featureOf(m, id)?.spec.files;
    const alone = files && issues.some(({ file }) => file && !inFiles(file, files) && !isTest(file, layoutOf(m)));
    return {
      type: 'failed',
      feature: id,
      reason: lines(withinLimit(findings), withinLimit(lines(unmetOf(id).map(unmetText))), failureText(failed)),
      extraChecks,
      issues,
      alone,
    };
  });
  if (!failing.length && !unmet.length)
    events.push({
      type: 'asked',
      question: { kind: 'critical', text: `The validator failed the mission: ${clip(report.summary, 600)}` },
    });
  const critical = report.issues.find(({ severity }) => severity === 'CRITICAL');
  const isFirst = !m.findings.reports.some(({ issues }) => issues.some(({ severity }) => severity === 'CRITICAL'));
  if (critical && isFirst && m.settings.persistence === 'cautious')
    events.push({
      type: 'asked',
      question: { kind: 'critical', text: `The validator found: ${clip(issueText(critical), 600)}` },
    });
  // Each validator words its findings anew, so their words are no part of the signature. With no failing check,
  // only unchanged files show that it is the same failure.
  return {
    outcome: 'fail',
    signature: `FAIL ${signatureOf(failed) || report.tree}`,
    failing,
    events: [{ type: 'reported', report }, ...events, ...fixing.events],
  };
}
