import { hearPerson } from '../app/answer.ts';
import { personOnly } from '../app/person-only.ts';
import { questionText } from '../views/next-line.ts';
import { complain, print, type Run } from './invocation.ts';

export const run: Run = async ({ site, words, rest }) => {
  personOnly(site, 'answer');
  const { m, answered } = await hearPerson(site, [...words, ...rest].join(' '), 'command');
  const [open] = m.questions;
  if (!answered)
    return complain(
      open
        ? ['That does not answer the question, so it stays open.', questionText(m, open)]
        : ['The mission has no open question.'],
    );
  if (open) return print(`Recorded. There is another question:\n${questionText(m, open)}`);
  return print(
    `Recorded. Go on with ${m.mode === 'interactive' ? '"continue" in the mission’s session' : '`mission run`'}.`,
  );
};
