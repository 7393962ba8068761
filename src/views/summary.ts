import { standingChecks } from '../engine/checks/standing.ts';
import { countsText, resultText } from '../engine/checks/wording.ts';
import { type Verdict, verdictsOf } from '../engine/contract/verdicts.ts';
import { issueText } from '../engine/gate/replies.ts';
import { latestCheck } from '../engine/mission/state/checks.ts';
import { isLeftOut } from '../engine/mission/state/feature.ts';
import { openIssues } from '../engine/mission/state/findings.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import { changedTestsIn } from '../engine/proof/changed-tests.ts';
import { unprovenIn } from '../engine/proof/unproven.ts';
import { counted, duration, listed, oneLine } from '../engine/wording.ts';
import { stillFailing } from './baseline.ts';
import { block, bullets, inline, page, section } from './markdown.ts';
import { handoffLines } from './records.ts';
import { elapsedOf, featureLine } from './status.ts';
import { gapText, unprovenClause } from './unproven.ts';
import { dollars, rolesText, usageByFeature, usageText } from './usage.ts';

export type WorkerNote = { name: string; text: string };

/** What happened on the way that the person should know of. None of it bears on the evidence. */
export const noticesOf = ({ findings, workspace }: Mission): string[] => [
  ...(workspace.outside.length ? [`Changed outside any accepted handoff: ${listed(workspace.outside, 200)}`] : []),
  ...findings.flags.map(gapText),
];

const withDetails = (line: string, details: (string | false | undefined)[]): string =>
  [bullets([line]), ...details.flatMap((detail) => (detail ? `  - ${inline(detail)}` : []))].join('\n');

export const RESULT_MARKS = { met: '✓', unmet: '✗', unverified: '?' };

const verdictLines = ({ id, text, features, answer }: Verdict): string =>
  withDetails(
    `${RESULT_MARKS[answer?.result ?? 'unverified']} ${id} (${answer?.result ?? 'unverified'}): ${oneLine(text, 400)}`,
    [
      features.length > 0 && `Delivered by: ${features.join(', ')}`,
      answer?.evidence,
      answer?.attachments?.map((path) => `.mission/${path}`).join(', '),
    ],
  );

export function summaryPage(m: Mission, notes: WorkerNote[]): string {
  const now = m.lifecycle.end?.at ?? m.lifecycle.startedAt;
  const usage = usageByFeature(m, now);
  const features = m.features.map((feature) => {
    const leftOut = isLeftOut(feature) && 'Left out by the person.';
    return withDetails(featureLine(feature), [
      leftOut,
      ...handoffLines(feature),
      feature.proof?.text,
      usageText(usage.get(feature.spec.id)),
    ]);
  });
  const used = rolesText(m, now);
  const figures = [
    duration(elapsedOf(m, now)),
    counted(m.agents.runs.length, 'dispatch', 'dispatches'),
    counted(m.findings.reports.length, 'validation round'),
    counted(m.jev.calls, 'Jev call'),
    m.spending.totalUsd && dollars(m.spending.totalUsd),
  ];
  return page(
    `Mission complete${unprovenClause(m)}`,
    section('Unproven', bullets(unprovenIn(m).map(gapText))),
    block(m.task),
    `${figures.filter(Boolean).join(', ')}.${m.planning.file ? inline(` Plan: ${m.planning.file}${m.planning.plan?.version ? `, version ${m.planning.plan.version}` : ''}.`) : ''}`,
    used && `Used: ${used}.`,
    section('Statements', verdictsOf(m).map(verdictLines).join('\n')),
    section('Features', features.join('\n')),
    section(
      'Final checks',
      bullets(
        standingChecks(m)
          .flatMap((command) => latestCheck(m, command)?.result ?? [])
          .map((result) => [resultText(result), countsText(result)].filter(Boolean).join(': ')),
      ) || 'The plan has none.',
    ),
    section('Tests that failed before the mission, and still do', bullets(stillFailing(m))),
    section(
      'Open issues',
      bullets(openIssues(m).map((issue) => `${issue.feature ? `${issue.feature}: ` : ''}${issueText(issue)}`)),
    ),
    section('Earlier tests that changed', bullets(changedTestsIn(m).map(({ file, why }) => `${file}: ${why}`))),
    section('Notices', bullets(noticesOf(m))),
    section(
      'Your answers',
      bullets(m.conversation.answers.map(({ question, text }) => `${oneLine(question.text, 200)} → ${text}`)),
    ),
    section('Adviser', m.findings.advice && block(m.findings.advice)),
    section('Worker notes', notes.map(({ name, text }) => `${inline(name)}\n\n${block(text)}`).join('\n\n')),
  );
}
