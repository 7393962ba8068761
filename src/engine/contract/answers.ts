import type { Reported } from '../journal/events.ts';
import type { Gap } from '../proof/gap.ts';
import { oneLine } from '../wording.ts';
import { isInEvidenceFolder } from './attachments.ts';
import type { Requirement, Statement } from './schemas.ts';

type Said = Pick<Reported, 'verdict' | 'summary' | 'requirements'>;

/** Of two answers for one statement, the worse counts. */
const WORST_FIRST: Requirement['result'][] = ['unmet', 'unverified', 'met'];

/** A report's answer for a statement. `met` with no evidence is none, but the verdict answers for a task's only statement. */
export function answerIn(
  { verdict, summary, requirements = [] }: Said,
  { id }: Statement,
  isOnly: boolean,
): Requirement | undefined {
  const [given] = WORST_FIRST.flatMap((result) =>
    requirements.filter((each) => each.id === id && each.result === result),
  );
  if (given && (given.result !== 'met' || given.evidence?.trim())) return given;
  return isOnly && verdict === 'PASS' ? { ...given, id, result: 'met', evidence: summary } : undefined;
}

/** One answer for each statement. What the report does not answer is unverified. */
export const answersIn = (report: Said, statements: Statement[]): Requirement[] =>
  statements.map((statement) => {
    const answer = answerIn(report, statement, statements.length === 1);
    if (!answer) return { id: statement.id, result: 'unverified' };
    return answer.attachments ? { ...answer, attachments: answer.attachments.filter(isInEvidenceFolder) } : answer;
  });

export function gapOf({ id, text }: Statement, answer: Requirement | undefined): Gap {
  const kind = answer?.result === 'unmet' ? 'unmet' : 'unverified';
  const why = answer?.evidence?.trim() ? ` (${oneLine(answer.evidence, 300)})` : '';
  return { kind, text: `${id} is ${kind}: ${oneLine(text, 200)}${why}` };
}
