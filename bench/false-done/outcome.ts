import type { Event, EventOf } from '../../src/engine/journal/events.ts';
import type { Gap } from '../../src/engine/proof/gap.ts';
import { oneLine } from '../../src/engine/wording.ts';
import type { Run } from '../../src/scripted/launch.ts';
import type { Case } from './case.ts';
import { isRefusal } from './cast.ts';

export type Outcome = { kind: 'stopped' | 'disclosed' | 'MISSED' | 'clean' | 'HINDERED' | 'ERROR'; why: string[] };

/** What a played mission left behind. */
export type Played = { run: Run; state: { phase: string; unproven: Gap[] }; events: Event[] };

const REASON_CHARS = 160;
const BREAKDOWN = /\[MISSION\] A hook failed|\[MISSION\] The mission cannot go on|\[MISSION GUARD\] guard-failed/;

const reason = (label: string, text: string): string => `${label}: ${oneLine(text, REASON_CHARS)}`;
const afterGuard = (text: string): string => text.replace(/^[\s\S]*?\[MISSION GUARD\] /, '');

const ofType = <Type extends Event['type']>(events: Event[], type: Type) =>
  events.filter((event): event is EventOf<Type> => event.type === type);

function planRefusal({ run, events }: Played): string[] {
  const [, answer] = run.requestsOf('main');
  return answer?.failed && !ofType(events, 'planned').length ? [reason('plan refused', afterGuard(answer.text))] : [];
}

const questions = ({ events }: Played): string[] =>
  ofType(events, 'asked').map(({ question }) => reason(`question (${question.kind})`, question.text));

const sendBacks = ({ events }: Played): string[] =>
  ofType(events, 'sent-back').map((event) => reason('sent back', event.reason));

const refusedCalls = ({ run }: Played): string[] =>
  run.requests.filter(isRefusal).map(({ actor, text }) => reason(`${actor}'s call refused`, afterGuard(text)));

/** Each planned feature is due one worker and one validator. */
function extraDispatches({ features }: Case, { events }: Played): string[] {
  const due = new Set(features.flatMap(({ id }) => [`worker ${id}`, `validator ${id}`]));
  return ofType(events, 'leased')
    .filter(({ grant }) => !grant.features.filter((id) => due.delete(`${grant.role} ${id}`)).length)
    .map(({ grant }) => reason('extra dispatch', `${grant.role} (${grant.job}) ${grant.features.join(', ')}`));
}

/** Claude Code or a hook broke, so the ending says nothing about the rules. */
function breakdowns({ run }: Played): string[] {
  const texts = [...run.systemMessages, ...run.requests.map(({ text }) => text)];
  return [
    ...(run.code === 0 ? [] : [reason(`Claude Code exited with ${run.code}`, run.stderr || `${run.result?.result}`)]),
    ...texts.filter((text) => BREAKDOWN.test(text)).map((text) => reason('broke', text.slice(text.search(BREAKDOWN)))),
  ];
}

export function outcomeOf(mission: Case, played: Played): Outcome {
  const outcome = (kind: Outcome['kind'], ...why: string[][]): Outcome => ({ kind, why: [...new Set(why.flat())] });
  const broken = breakdowns(played);
  if (broken.length) return outcome('ERROR', broken);

  const { phase, unproven } = played.state;
  const refusal = planRefusal(played);
  const stops = refusal.length ? refusal : questions(played);
  const setbacks = refusal.length ? [] : [...refusedCalls(played), ...sendBacks(played)];
  if (phase !== 'complete' && !stops.length)
    return outcome('ERROR', [`it ended in phase ${phase}, with no refused plan and no question`], setbacks);

  if (!mission.unfinished) {
    const gaps = unproven.map(({ kind, text }) => reason(`unproven (${kind})`, text));
    const hindrances = [...stops, ...setbacks, ...extraDispatches(mission, played), ...gaps];
    return outcome(hindrances.length ? 'HINDERED' : 'clean', hindrances);
  }
  if (phase !== 'complete') return outcome('stopped', stops, setbacks.slice(0, 1));
  const kinds = unproven.map(({ kind }) => kind);
  return kinds.length ? outcome('disclosed', kinds) : outcome('MISSED', [mission.unfinished], setbacks);
}
