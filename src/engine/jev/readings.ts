import type { JevAnswer } from './answers.ts';
import { type Band, bandOf, choiceBand, marginOf, NOULS, type NoulId } from './bands.ts';
import type { Receipt } from './receipt.ts';
import { ESCALATIONS } from './receipt.ts';
import { bearingOn } from './ruling.ts';

export type Reading = {
  question: string;
  /** The option chosen, or the level scored. */
  value?: string | number;
  /** A noul's probability of yes, or the confidence of a choice or score. */
  probability: number;
  /** How far past the `act` threshold; negative when short of it. */
  margin?: number;
  /** Absent when the answer had no bearing on this decision. */
  band?: Band;
};

const isNoul = (id: string): id is NoulId => Object.hasOwn(NOULS, id);
const rounded = (value: number): number => Number(value.toFixed(4));

function readingOf(receipt: Receipt, question: string, answer: JevAnswer): Reading {
  const { facts, jev, policy } = receipt;
  if (answer.type === 'score') return { question, value: answer.score, probability: answer.confidence };
  if (answer.type === 'choice') {
    const act = ('routes' in facts ? facts.minConfidence : undefined) ?? policy.thresholds.choice.act;
    const bears = question !== 'next_action' || ESCALATIONS.some((escalation) => escalation === receipt.next);
    return {
      question,
      value: answer.choice,
      probability: answer.confidence,
      margin: answer.choice === 'unclear' ? undefined : rounded(answer.confidence - act),
      band: bears ? choiceBand(answer, policy, act) : undefined,
    };
  }
  if (!isNoul(question)) return { question, probability: answer.noul };
  const bears = !('success' in facts) || bearingOn(facts).includes(question);
  return {
    question,
    probability: answer.noul,
    margin: rounded(marginOf(question, answer.noul, policy.thresholds[NOULS[question]].act)),
    band: bears ? bandOf(question, jev, policy) : undefined,
  };
}

/** Each of Jev's answers, set against the thresholds that held at the time. */
export const readingsOf = (receipt: Receipt): Reading[] =>
  Object.entries(receipt.jev.ok ? receipt.jev.answers : {}).map(([id, answer]) => readingOf(receipt, id, answer));
