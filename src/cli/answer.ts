import { hearPerson } from '../app/mission/hear-person.ts';
import { portsOf } from '../app/real-ports.ts';
import { personOnly } from '../app/session/person-only.ts';
import { modeOf } from '../engine/mission/state/lifecycle.ts';
import { questionText } from '../views/next-line.ts';
import { complain, print, type Subcommand } from './invocation.ts';

export const run: Subcommand = async ({ project, words, flags, rest }) => {
  personOnly(project, 'answer');
  const text = [...words, ...rest].join(' ').trim();
  const said = flags.has('yes') ? (text ? `yes: ${text}` : 'yes') : text;
  const { m, answered } = await hearPerson(portsOf(project), said, 'command');
  const [open] = m.conversation.questions;
  if (!answered)
    return complain(
      open
        ? [
            `The question stays open.${m.conversation.unheard ? ` The orchestrator hears your words ${modeOf(m) === 'interactive' ? 'with your next message in its session' : 'at the next `mission run`'}.` : ''}`,
            questionText(m, open),
          ]
        : ['The mission has no open question.'],
    );
  if (open) return print(`Recorded. There is another question:\n${questionText(m, open)}`);
  return print(
    `Recorded. Go on with ${modeOf(m) === 'interactive' ? '"continue" in the mission’s session' : '`mission run`'}.`,
  );
};
