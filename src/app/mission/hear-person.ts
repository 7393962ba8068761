import { isDeepStrictEqual } from 'node:util';
import { type Heard, hear } from '../../engine/mission/conversation/hear.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { secretsGivenIn } from '../../engine/secrets/redact.ts';
import type { Project } from '../../io/project.ts';
import { remember } from '../../io/secrets/secrets.ts';
import { approve } from '../../io/settings/approvals.ts';
import { readMission } from '../store/open.ts';
import { reconfigure } from '../store/settings.ts';
import { followBranch } from '../workspace/branch.ts';
import { transact } from './transact.ts';

const MAX_ANSWER_CHARS = 100_000;

/** Takes a person's words, from the conversation or from `mission answer`. */
export async function hearPerson(
  project: Project,
  words: string,
  via: Parameters<typeof hear>[2],
  isMeant: (m: Mission) => boolean = () => true,
): Promise<{ m: Mission; answered: Heard['answered'] }> {
  remember(project, secretsGivenIn(words));
  const before = await readMission(project);
  const [asked] = before.questions;
  const current = await followBranch(project, before);
  // Looking at the branch can raise or withdraw a question, and the command was not meant for another.
  if (via === 'command' && !isDeepStrictEqual(current.questions[0], asked)) return { m: current, answered: undefined };
  const { m, result: answered } = await transact(
    project,
    (now, record) => {
      if (now.completedAt || !isMeant(now) || (via === 'command' && !now.questions.length)) return undefined;
      if (now.questions.length && words.length > MAX_ANSWER_CHARS)
        throw new Error(
          `The answer is longer than the limit of ${MAX_ANSWER_CHARS} characters. Put the details in a file and name it.`,
        );
      // A terminal does not have the command line that `mission run` started with.
      if (now.mode === 'interactive') record(reconfigure(project, now));
      const heard = hear(now, words, via);
      approve(project, heard.approved, heard.answered?.sandbox);
      record(heard.events);
      return heard.answered;
    },
    { byPerson: true },
  );
  return { m, answered };
}
