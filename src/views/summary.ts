import { outcomeText, standingChecks } from '../engine/checks/results.ts';
import { type Issue, issueText } from '../engine/gate/replies.ts';
import { checkOf, type Mission } from '../engine/mission/state/mission.ts';
import { counted, duration, oneLine } from '../engine/wording.ts';
import { flagsOn } from './flags.ts';
import { block, bullets, inline, page, section } from './markdown.ts';
import { handoffLines } from './records.ts';
import { elapsedOf, featureLine } from './status.ts';
import { dollars, usageByFeature, usageText } from './usage.ts';

export type Note = { name: string; text: string };

/** The issues in each feature's latest report. */
export function openIssues(m: Mission): Issue[] {
  const judged = new Set<string>();
  return m.reports.toReversed().flatMap(({ features, issues, job }) => {
    if (job === 'tests-first') return [];
    const stillOpen = issues.filter(({ feature }) =>
      feature ? !judged.has(feature) : !features.some((id) => judged.has(id)),
    );
    // A second look at finished work does not list every minor issue again.
    if (job === 'judge') for (const id of features) judged.add(id);
    return stillOpen;
  });
}

export function summaryPage(m: Mission, notes: Note[]): string {
  const now = m.completedAt ?? m.startedAt;
  const usage = usageByFeature(m, now);
  const features = m.features.map((feature) => {
    const used = usageText(usage.get(feature.spec.id));
    const details = [feature.skipped === 'person' && 'Left out by the person.', ...handoffLines(feature), used].filter(
      (line) => !!line,
    );
    return [bullets([featureLine(feature)]), ...details.map((line) => `  - ${inline(String(line))}`)].join('\n');
  });
  const figures = [
    duration(elapsedOf(m, now)),
    counted(m.runs.length, 'dispatch', 'dispatches'),
    counted(m.reports.length, 'validation round'),
    counted(m.jev.calls, 'Jev call'),
    m.costUsd && dollars(m.costUsd),
  ];
  return page(
    'Mission complete',
    block(m.task),
    `${figures.filter(Boolean).join(', ')}.${m.planFile ? inline(` Plan: ${m.planFile}${m.plan?.version ? `, version ${m.plan.version}` : ''}.`) : ''}`,
    section('Features', features.join('\n')),
    section(
      'Final checks',
      bullets(
        standingChecks(m)
          .flatMap((command) => checkOf(m, command)?.result ?? [])
          .map(outcomeText),
      ) || 'The plan has none.',
    ),
    section(
      'Open issues',
      bullets(openIssues(m).map((issue) => `${issue.feature ? `${issue.feature}: ` : ''}${issueText(issue)}`)),
    ),
    section('Worth a look', bullets(flagsOn(m, m.features, m.outside, Infinity))),
    section('Your answers', bullets(m.answers.map(({ question, text }) => `${oneLine(question.text, 200)} → ${text}`))),
    section('Adviser', m.advice && block(m.advice)),
    section('Worker notes', notes.map(({ name, text }) => `${inline(name)}\n\n${block(text)}`).join('\n\n')),
  );
}
