import { issueText } from '../engine/gate/replies.ts';
import type { Reported } from '../engine/journal/events.ts';
import { onlyWritesTests } from '../engine/mission/jobs.ts';
import type { Feature } from '../engine/mission/state/feature.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import { wideChecks } from '../engine/mission/state/mission.ts';
import { laterWords } from './later-words.ts';
import { block, bullets, inline, page, section } from './markdown.ts';
import { questionText } from './next-line.ts';
import { wholeStatement } from './statements.ts';

export function briefPage(m: Mission): string {
  const features = m.features.map(
    ({ spec }) => `${spec.id}: ${spec.description}${spec.doneWhen ? ` Done when: ${spec.doneWhen}` : ''}`,
  );
  return page(
    `Mission ${m.id}`,
    section('Goal', block(m.task)),
    section('Statements', m.contract.statements.map((statement) => block(wholeStatement(statement))).join('\n\n')),
    section('Images', bullets(m.conversation.images)),
    section(
      'Answers',
      laterWords(m)
        .map((words) => block(words))
        .join('\n\n'),
    ),
    section('Features', bullets(features)),
    section('Checks', bullets(wideChecks(m))),
  );
}

export const verdictText = ({ job, verdict }: Reported): string => (onlyWritesTests(job) ? 'tests first' : verdict);

export function reportPage(report: Reported, round: number): string {
  const assertions = report.assertions.map(
    ({ holds, feature, claim, evidence }) =>
      `${holds ? '✓' : '✗'} ${feature ? `${feature}: ` : ''}${claim}${evidence ? ` (${evidence})` : ''}`,
  );
  const answers = (report.requirements ?? []).map(({ id, result, evidence, attachments = [] }) =>
    [`${id} ${result}`, evidence, attachments.join(', ')].filter(Boolean).join(': '),
  );
  return page(
    `Round ${round}: ${verdictText(report)} (${report.features.join(', ')})`,
    block(report.summary),
    section('Assertions', bullets(assertions)),
    section('Statements', bullets(answers)),
    section('Issues', bullets(report.issues.map(issueText))),
    section('Tests changed', bullets(report.changes.map(({ path }) => path))),
  );
}

export const handoffLines = ({ handoffs }: Feature): string[] =>
  handoffs.map(
    ({ status, summary, filesChanged }, index) =>
      `Handoff ${index + 1} (${status}): ${summary} Changed: ${filesChanged.join(', ') || 'nothing'}`,
  );

export const workerLog = (feature: Feature): string =>
  page(`Handoffs of ${feature.spec.id}`, bullets(handoffLines(feature)));

export const needsHumanPage = (m: Mission): string =>
  page(
    'The mission needs you',
    `Goal: ${inline(m.task)}`,
    ...m.conversation.questions.map((question) => block(questionText(m, question))),
  );
