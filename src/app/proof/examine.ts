import type { Examination } from '../../engine/proof/examination.ts';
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

async function inTurn<At>(examiners: Examiner<At>[], ports: Ports, at: At): Promise<Examination[]> {
  const examinations: Examination[] = [];
  for (const examiner of examiners) examinations.push(...(await examiner(ports, at)));
  return examinations;
}

/** All run, so that an agent hears of every gap at once. */
export const examineAtGate = (ports: Ports, at: AtGate): Promise<Examination[]> => inTurn(AT_GATE, ports, at);

/** After the final checks have passed. No agent is there to be sent back. */
export const examineAtCompletion = (ports: Ports, at: Work): Promise<Examination[]> => inTurn(AT_COMPLETION, ports, at);
