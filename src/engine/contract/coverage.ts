import type { Mission } from '../mission/state/mission.ts';
import type { Plan } from '../plan/plan.ts';
import { lines, listed, oneLine } from '../wording.ts';
import type { Statement } from './schemas.ts';

const STATEMENT_CHARS = 300;

export const statementText = ({ id, text }: Statement, max = STATEMENT_CHARS): string => `${id}: ${oneLine(text, max)}`;

const coveredBy = (plan: Plan): Set<string> => new Set(plan.features.flatMap(({ covers = [] }) => covers));

/** Why a model's plan does not answer to the task. One that the person named need not. */
export function coverageFaults({ contract: { statements }, planning }: Mission, plan: Plan): string[] {
  if (planning.file !== undefined || !statements.length) return [];
  const placed = new Set([...coveredBy(plan), ...(plan.general ?? [])]);
  const unknown = [...placed].filter((id) => !statements.some((statement) => statement.id === id));
  const missing = statements.length > 1 ? statements.filter(({ id }) => !placed.has(id)) : [];
  const known = statements.length > 1 ? `Its statements are R1 to R${statements.length}.` : 'Its only statement is R1.';
  return [
    unknown.length > 0 && `The task has no statement ${listed(unknown)}. ${known}`,
    missing.length > 0 &&
      lines(
        'The plan leaves out these statements of the task:',
        missing.map((statement) => statementText(statement)),
        'Put each id under "covers" of a feature that delivers it, adding one if need be. Only background, or what holds for every feature, goes under the plan’s "general".',
      ),
  ].filter((fault) => fault !== false);
}

/** Phrases that follow "The new plan would …", for the statements that no feature delivers any more. */
export function statementsGivenUp({ contract: { statements } }: Mission, current: Plan, next: Plan): string[] {
  const [before, after] = [coveredBy(current), coveredBy(next)];
  return statements
    .filter(({ id }) => before.has(id) && !after.has(id) && next.general?.includes(id))
    .map((statement) => `leave no feature to deliver ${statementText(statement)}`);
}
