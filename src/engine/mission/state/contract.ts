import { answersIn } from '../../contract/answers.ts';
import type { Requirement, Statement } from '../../contract/schemas.ts';
import type { Event } from '../../journal/events.ts';
import { onlyWritesTests } from '../jobs.ts';
import type { Agents } from './agents.ts';

/** What the person asked for. A mission of an earlier release has no statements. */
export type Contract = {
  statements: Statement[];
  /** From the latest report of a validator that was the mission's last. */
  answers: Requirement[];
  /** The latest verdict was a PASS by such a validator. */
  passed: boolean;
};

export const noContract = (): Contract => ({ statements: [], answers: [], passed: false });

export function evolveContract({ contract, agents }: { contract: Contract; agents: Agents }, event: Event): void {
  if (event.type === 'numbered') contract.statements = event.statements;
  if (event.type !== 'reported' || onlyWritesTests(event.report.job)) return;
  // Only one validator runs at a time, and its report comes before its release.
  const isLast = agents.leases.some(({ closes }) => closes?.mission);
  if (isLast) contract.answers = answersIn(event.report, contract.statements);
  contract.passed = isLast && event.report.verdict === 'PASS';
}
