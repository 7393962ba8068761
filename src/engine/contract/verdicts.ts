import type { Feature } from '../mission/state/feature.ts';
import { idsOf } from '../mission/state/feature.ts';
import type { Mission } from '../mission/state/mission.ts';
import type { Gap } from '../proof/gap.ts';
import { gapOf } from './answers.ts';
import type { Requirement, Statement } from './schemas.ts';

/** A statement, the features that deliver it, and the last validator's answer once there is one. */
export type Verdict = Statement & { features: string[]; answer?: Requirement };

/** All the work delivers a task's only statement. */
export const featuresCovering = (m: Mission, id: string): Feature[] =>
  m.features.filter(
    ({ spec }) => spec.covers?.includes(id) || (m.contract.statements.length === 1 && spec.kind === 'work'),
  );

/** The mission's last validator has passed the files as they are. One with no statements needs only a PASS. */
export const hasLastPass = ({ contract, workspace }: Mission): boolean =>
  workspace.passTree === workspace.tree && (contract.passed || !contract.statements.length);

/** Answers hold for the files that were passed. Only `unmet` outlasts them, until the next last validator. */
export function verdictsOf(m: Mission): Verdict[] {
  const standing = m.contract.answers.filter(({ result }) => result === 'unmet' || hasLastPass(m));
  return m.contract.statements.map((statement) => ({
    ...statement,
    features: idsOf(featuresCovering(m, statement.id)),
    answer: standing.find(({ id }) => id === statement.id),
  }));
}

/** The statements that the last validator did not find met. Before it has answered, there are none. */
export const unverifiedStatements = (m: Mission): Gap[] =>
  verdictsOf(m).flatMap((verdict) =>
    verdict.answer && verdict.answer.result !== 'met' ? gapOf(verdict, verdict.answer) : [],
  );
