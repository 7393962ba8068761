import { isDeepStrictEqual } from 'node:util';
import { type Heard, hear } from '../../engine/mission/conversation/hear.ts';
import { hasQuestion } from '../../engine/mission/state/conversation.ts';
import { isComplete, modeOf } from '../../engine/mission/state/lifecycle.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { redact, secretsGivenIn } from '../../engine/secrets/redact.ts';
import { clip } from '../../engine/wording.ts';
import type { Ports } from '../ports.ts';
import { followBranch } from '../workspace/branch.ts';
import { reconfigure } from './resume.ts';
import { transact } from './transact.ts';

const MAX_ANSWER_CHARS = 100_000;

/** Masked before it is cut, since half a secret has no shape. */
const withinLimit = (ports: Ports, words: string): string =>
  words.length > MAX_ANSWER_CHARS ? clip(redact(words, ports.secrets.all()), MAX_ANSWER_CHARS) : words;

/** Takes a person's words, from the conversation or from `mission answer`. */
export async function hearPerson(
  ports: Ports,
  words: string,
  via: Parameters<typeof hear>[2],
  isMeant: (m: Mission) => boolean = () => true,
): Promise<{ m: Mission; answered: Heard['answered'] }> {
  ports.secrets.remember(secretsGivenIn(words));
  const before = await ports.journal.read();
  const [asked] = before.conversation.questions;
  const current = await followBranch(ports, before);
  // Looking at the branch can raise or withdraw a question, and the command was not meant for another.
  if (via === 'command' && !isDeepStrictEqual(current.conversation.questions[0], asked))
    return { m: current, answered: undefined };
  const { m, result: answered } = await transact(
    ports,
    (now, record) => {
      if (isComplete(now) || !isMeant(now) || (via === 'command' && !hasQuestion(now))) return undefined;
      if (hasQuestion(now) && words.length > MAX_ANSWER_CHARS)
        throw new Error(
          `The answer is longer than the limit of ${MAX_ANSWER_CHARS} characters. Put the details in a file and name it.`,
        );
      // A terminal does not have the command line that `mission run` started with.
      if (modeOf(now) === 'interactive') record(reconfigure(ports, now));
      const heard = hear(now, withinLimit(ports, words), via);
      ports.approvals.approve(heard.approved, heard.answered?.sandbox);
      record(heard.events);
      return heard.answered;
    },
    { byPerson: true },
  );
  return { m, answered };
}
