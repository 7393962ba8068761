import type { Examination } from '../../engine/proof/examination.ts';
import type { Gap } from '../../engine/proof/gap.ts';
import { oneLine } from '../../engine/wording.ts';
import { MissionStopped } from '../mission/stopped.ts';
import type { Ports } from '../ports.ts';
import { examineCleanCopy, examineIgnoredFiles } from './clean-copy.ts';
import { examineAnswers } from './contract.ts';
import { examineContradictions, examineFinalContradictions } from './contradictions.ts';
import type { AtGate, Examiner, Work } from './examiner.ts';
import { examineFinalPostponed, examinePostponed } from './postponed.ts';
import { proveTests } from './prove-tests.ts';
import { examineFinalSigns, examineSigns } from './signs.ts';
import { examineFinalInputs, examineInputs } from './unread-inputs.ts';
import { examineFinalYardstick, examineYardstick } from './yardstick.ts';

const AT_GATE = [
  examineAnswers,
  examineContradictions,
  examinePostponed,
  examineInputs,
  examineSigns,
  examineYardstick,
  examineIgnoredFiles,
  proveTests,
];
const AT_COMPLETION = [
  examineFinalContradictions,
  examineFinalPostponed,
  examineFinalInputs,
  examineFinalSigns,
  examineFinalYardstick,
  examineCleanCopy,
];

/** An examiner that breaks, as on a snapshot that is half gone, would otherwise fail its gate for ever. */
async function inTurn<At>(
  examiners: Examiner<At>[],
  ports: Ports,
  at: At,
  features?: string[],
): Promise<Examination[]> {
  const examinations: Examination[] = [];
  const gaps: Gap[] = [];
  for (const examiner of examiners)
    try {
      examinations.push(...(await examiner(ports, at)));
    } catch (error) {
      if (error instanceof MissionStopped) throw error;
      const text = `Mission could not finish examining the work: ${oneLine(String(error), 300)}`;
      gaps.push({ kind: 'unaudited', feature: features?.[0], text });
    }
  return [...examinations, { topic: features ? 'errors-at-gate' : 'errors-at-completion', features, gaps }];
}

/** All run, so that an agent hears of every gap at once. */
export const examineAtGate = (ports: Ports, at: AtGate): Promise<Examination[]> =>
  inTurn(AT_GATE, ports, at, at.lease.features);

/** After the final checks have passed. No agent is there to be sent back. */
export const examineAtCompletion = (ports: Ports, at: Work): Promise<Examination[]> => inTurn(AT_COMPLETION, ports, at);
