import { agentType } from '../engine/host/agent-type.ts';
import type { Question } from '../engine/journal/events.ts';
import { choicesOf } from '../engine/mission/conversation/choices.ts';
import { engineDispatches } from '../engine/mission/schedule/by-engine.ts';
import type { Offer } from '../engine/mission/schedule/eligibility.ts';
import { nextStep } from '../engine/mission/schedule/next-step.ts';
import type { Lease } from '../engine/mission/state/agents.ts';
import { hasBegun } from '../engine/mission/state/agents.ts';
import type { Answer } from '../engine/mission/state/conversation.ts';
import { featureOf, isSettled } from '../engine/mission/state/feature.ts';
import { isComplete, modeOf } from '../engine/mission/state/lifecycle.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import { hasPlan } from '../engine/mission/state/mission.ts';
import { clip, lines, oneLine, spelt } from '../engine/wording.ts';
import { baselineForPlanner, mendChecksText } from './baseline.ts';
import { limitPauseText, limitText } from './usage-limit.ts';

const offerText = ({ role, features }: Offer): string =>
  `${agentType(role)}${features.length ? ` with "Feature: ${features.join(', ')}"` : ''}`;

export const holderText = ({ role, features }: Pick<Lease, 'role' | 'features'>): string =>
  `${role}${features.length ? ` on ${features.join(', ')}` : ''}`;

export const progressText = (m: Mission): string =>
  hasPlan(m) ? `${m.features.filter(isSettled).length}/${m.features.length} done` : 'no plan yet';

/** The end of a turn tells the engine to go on, so after the person's words the reply must say whether it should. */
const leaveToEngine = ({ conversation: { spoke, held } }: Mission): string =>
  spoke || held
    ? 'reply, and end your turn. The agents get the person’s words; change the plan if the work changes. Start the reply with "Paused." if the person wants the work to wait, or else with "Continuing."'
    : 'end your turn. The engine runs the agents, and wakes you when it needs you.';

/** What the orchestrator should do now. `toPerson` words it for someone who only watches. */
export function stepText(m: Mission, now: number, toPerson = false): string {
  const step = nextStep(m, now);
  const endTurn = toPerson ? 'the orchestrator ends its turn' : 'end your turn';
  const byEngine = engineDispatches(m) && m.agents.leases.every((lease) => lease.byEngine);
  switch (step.kind) {
    case 'ended':
      return `${endTurn}. The mission ${isComplete(m) ? 'is complete' : 'was stopped by the person'}.`;
    case 'wait':
      if (step.limit) return `${endTurn}. ${limitText(step.limit)}`;
      if (byEngine) return toPerson ? 'the engine waits for its agents.' : leaveToEngine(m);
      return toPerson ? `${endTurn} and waits.` : `${endTurn}. The agent’s result will wake you.`;
    case 'ask': {
      const { kind, feature, text } = step.question;
      const changes =
        m.conversation.unheard && kind === 'checkpoint'
          ? `if the person asked for changes, add them to the plan as features with "parent": "${feature}". Otherwise `
          : '';
      return `${changes}${endTurn}. Only the person can answer this: ${oneLine(text, 400)}`;
    }
    case 'plan':
      return 'write the plan to .mission/features.json.';
    case 'replan':
      return `${step.feature} keeps failing the same way. In .mission/features.json, add smaller features with "parent": "${step.feature}".`;
    case 'mend-checks':
      return `write the plan to .mission/features.json again, with checks that can pass. ${mendChecksText(m)} If only the person can mend that, ${endTurn}.`;
    case 'recheck':
    case 'decide':
      return `${endTurn}. The engine has the next move.`;
    case 'finish':
      return `${endTurn} with a short account of the work and its open issues. The engine then runs every check and completes the mission.`;
    case 'dispatch': {
      const dynamic = step.offers.find(
        ({ role, features }) => role === 'worker' && featureOf(m, features[0])?.spec.dynamic,
      );
      const hint = dynamic
        ? ` You may first add sub-features to the plan with "parent": "${dynamic.features[0]}".`
        : '';
      if (byEngine)
        return toPerson
          ? `the engine starts the ${step.offers.map(holderText).join('; the ')}.`
          : `${leaveToEngine(m)}${hint}`;
      return `dispatch ${step.offers.map(offerText).join('; ')}.${hint}`;
    }
  }
}

export const nextText = (m: Mission, now: number): string => `Next: ${stepText(m, now)}`;

/** The orchestrator's one line: what just happened, where the mission stands and what to do. */
export const nextLine = (m: Mission, now: number, news?: string): string =>
  lines(
    !hasBegun(m) && m.planning.file === undefined && baselineForPlanner(m),
    `[MISSION] ${news ? `${news} ` : ''}(${progressText(m)}) ${nextText(m, now)}`,
  );

function howToAnswer(m: Mission, question: Question): string {
  const choices = choicesOf(question);
  const [first] = choices;
  const command = first === 'yes' ? '`mission answer --yes`' : `\`mission answer <${first ? 'choice' : 'text'}>\``;
  const where =
    modeOf(m) === 'interactive'
      ? `Answer here, or with ${command}.`
      : `Answer with ${command}, then run \`mission run\` again.`;
  if (!first) return where;
  return `${where} Only ${choices.map((choice) => `"${choice}"`).join(' or ')} closes the question; add a note after a colon ("${first}: …"). Other words are passed on, and it stays open.`;
}

export function questionText(m: Mission, question: Question): string {
  const { text, commands = [] } = question;
  const setting = `To approve checks ahead of time: mission config 'allowedChecks=["npm test"]', with your own commands.`;
  return lines(
    text,
    commands.map((command) => `  It would run: ${spelt(command)}`),
    commands.length && !question.sandbox && setting,
    howToAnswer(m, question),
  );
}

export const BRIEF_FILE = '.mission/mission-brief.md';

/** The person's words are never cut without saying where the rest is. */
export const withPointer = (text: string, max: number): string =>
  text.length <= max ? text : `${clip(text, max)}\nThat is only the start. Read the whole in ${BRIEF_FILE} first.`;

export const answerText = ({ question, text, open }: Answer, max = Infinity): string =>
  `The person, asked "${oneLine(question.text, 160)}", ${open ? 'did not approve, and said' : 'answered'}: ${withPointer(text, max)}`;

export const imagesText = ({ conversation: { images } }: Mission): string | undefined =>
  images.length ? `The person’s images, in the order given; Read them: ${images.join(', ')}` : undefined;

export function pauseReason(m: Mission): string {
  const [question] = m.conversation.questions;
  if (m.spending.limit && !question) return limitPauseText(m, m.spending.limit);
  const finishing = m.agents.leases.map(holderText).join(' and the ');
  return question
    ? questionText(m, question)
    : `The mission waits for you${finishing && `, once the ${finishing} is back`}. "continue" goes on; /exit-mission ends it.`;
}

export const pauseText = (m: Mission): string => `[MISSION] Paused. ${pauseReason(m)}`;
