import type { Mission } from '../engine/mission/state/mission.ts';
import { answerText, withPointer } from './next-line.ts';

/** All that the person has said since the task, in order. A bare yes to a check says nothing about the work. */
export function laterWords({ conversation: { answers, said } }: Mission, max = Infinity): string[] {
  const unasked = said.map(({ text, afterAnswers }) => ({
    place: afterAnswers,
    line: `The person said: ${withPointer(text, max)}`,
  }));
  const asked = answers.flatMap((answer, place) =>
    answer.question.kind !== 'consent' || !/^\w*$/.test(answer.text) ? { place, line: answerText(answer, max) } : [],
  );
  return [...unasked, ...asked].sort((a, b) => a.place - b.place).map(({ line }) => line);
}
