import { isDeepStrictEqual } from 'node:util';
import { secretsGivenIn } from '../engine/evidence/redact.ts';
import { type Heard, hear } from '../engine/mission/answer.ts';
import type { Mission } from '../engine/mission/mission.ts';
import { approve } from '../io/approvals.ts';
import { remember } from '../io/secrets.ts';
import type { Site } from '../io/site.ts';
import { followBranch } from './branch.ts';
import { readMission } from './open.ts';
import { reconfigure } from './settings.ts';
import { transact } from './transact.ts';

const MAX_ANSWER_CHARS = 100_000;

/** Takes a person's words, from the conversation or from `mission answer`. */
export async function hearPerson(
  site: Site,
  words: string,
  via: Parameters<typeof hear>[2],
  isMeant: (m: Mission) => boolean = () => true,
): Promise<{ m: Mission; answered: Heard['answered'] }> {
  remember(site, secretsGivenIn(words));
  const before = await readMission(site);
  const [asked] = before.questions;
  const current = await followBranch(site, before);
  // Looking at the branch can raise or withdraw a question, and the command was not meant for another.
  if (via === 'command' && !isDeepStrictEqual(current.questions[0], asked)) return { m: current, answered: undefined };
  const { m, result: answered } = await transact(
    site,
    (now, record) => {
      if (now.completedAt || !isMeant(now) || (via === 'command' && !now.questions.length)) return undefined;
      if (now.questions.length && words.length > MAX_ANSWER_CHARS)
        throw new Error(
          `The answer is longer than the limit of ${MAX_ANSWER_CHARS} characters. Put the details in a file and name it.`,
        );
      // A terminal does not have the command line that `mission run` started with.
      if (now.mode === 'interactive') record(reconfigure(site, now));
      const heard = hear(now, words, via);
      approve(site, heard.approved, heard.answered?.sandbox);
      record(heard.events);
      return heard.answered;
    },
    { byPerson: true },
  );
  return { m, answered };
}
