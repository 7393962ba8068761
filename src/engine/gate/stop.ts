import type { Consultation, GateFacts } from '../jev/receipt.ts';
import { outcomeOf, ruleOn } from '../jev/ruling.ts';
import type { Event, Question } from '../journal/events.ts';
import { staysOnHold } from '../mission/conversation/hold.ts';
import { consentQuestion, unusableCheckQuestion } from '../mission/conversation/questions.ts';
import { engineDispatches } from '../mission/schedule/by-engine.ts';
import { cutShort } from '../mission/schedule/endings.ts';
import { hasQuestion } from '../mission/state/conversation.ts';
import { isSettled } from '../mission/state/feature.ts';
import type { Mission } from '../mission/state/mission.ts';
import type { FinalRun } from '../proof/completion.ts';
import { isProven } from '../proof/completion.ts';
import { doubtedAtCompletion, recorded } from '../proof/examination.ts';
import { clip, lines } from '../wording.ts';
import { CHANGE_APPROACH, doubtText, FALSE_CLAIM } from './refusals.ts';

const STOPS_BEFORE_PAUSE = 3;

export type Stop = {
  message: string;
  /** The ids of the agents that the host says are running. */
  running: string[];
};

/** All that follows the last marker that opens a line or a sentence. One that is merely quoted asks nothing. */
export function questionIn(message: string): string | undefined {
  const parts = message.slice(-20_000).split(/(?:^|[.!?] )[ \t>*_#-]{0,8}NEEDS[ _]HUMAN[*_]{0,3}:[*_]{0,3}/m);
  return parts.length > 1 ? clip(parts.at(-1)?.trim() ?? '', 4000) || undefined : undefined;
}

/**
 * An orchestrator that stops at the engine's question tends to put it again in its own words. A yes to those would
 * approve nothing, so the person gets one question: the engine's.
 */
function questionAtStop(m: Mission, text: string | undefined, waits: boolean): Question | undefined {
  const { commands = [], concerns = [], sandbox } = m.planning.proposal ?? {};
  const needsConsent =
    commands.length + concerns.length > 0 && !m.conversation.questions.some(({ kind }) => kind === 'consent');
  if (needsConsent && (text || !waits))
    return consentQuestion({
      commands,
      sandbox,
      concerns: text ? [...concerns, `The orchestrator says: ${text}`] : concerns,
    });
  if (!waits && !hasQuestion(m) && m.baseline.faults.length) return unusableCheckQuestion(m);
  return text && !hasQuestion(m) ? { kind: 'model', text } : undefined;
}

type Opened = { events: Event[]; outcome: 'wait' | 'pause' | 'judge' };

/** The part of the gate that needs no checks: whether the turn ends to wait for an agent, or for the person. */
export function openStop(m: Mission, stop: Stop): Opened {
  // The engine's own dispatch may be under way while the orchestrator answers the person.
  const gone = m.agents.leases.filter(({ agent, byEngine }) =>
    agent ? !stop.running.includes(agent) : !(byEngine && m.dispatching.mods),
  );
  const events = gone.flatMap((lease) => cutShort([lease], lease.agent ? 'no-reply' : 'never-started'));
  // The host lists an agent of the engine's until what follows it has been started, and that may be this very turn.
  const engines = new Set(m.agents.runs.flatMap(({ agent, byEngine }) => (byEngine && agent) || []));
  const engineWorks = m.agents.leases.some((lease) => lease.byEngine && !gone.includes(lease));
  // A background agent that died before its gate is no longer listed, and its notification is still to come.
  const resultDue =
    m.agents.awaited.length > 0 ||
    m.agents.leases.some((lease) => !lease.byEngine && (lease.background || !gone.includes(lease)));
  const expectsNews = resultDue || stop.running.some((agent) => !engines.has(agent));
  const waits = expectsNews || engineWorks;
  const question = questionAtStop(m, questionIn(stop.message), waits);
  if (question) events.push({ type: 'asked', question });
  const { spoke } = m.conversation;
  const held = engineDispatches(m) && staysOnHold(m, stop.message);
  if (held && !expectsNews)
    return { events: [...events, { type: 'turn-ended', paused: true, held }], outcome: 'pause' };
  if (waits) {
    if (spoke === 'now' || m.agents.awaited.length || engineDispatches(m))
      events.push({ type: 'turn-ended', paused: false, waiting: expectsNews || !engineDispatches(m), held });
    if (resultDue && engineDispatches(m)) events.push({ type: 'result-due' });
    return { events, outcome: 'wait' };
  }

  if (question || hasQuestion(m)) return { events, outcome: 'pause' };
  if (engineDispatches(m)) return { events: [...events, { type: 'turn-ended', paused: false }], outcome: 'judge' };
  // Words from an earlier turn may have asked for a pause, which is moot once no work is left.
  const wantsPause = spoke === 'now' || (spoke === 'earlier' && !m.features.every(isSettled));
  return { events, outcome: wantsPause ? 'pause' : 'judge' };
}

/** Completes the mission, sends the orchestrator back to work or, once that has not helped, asks the person. */
export function decideStop(
  m: Mission,
  finalRun: FinalRun | undefined,
  consultation: Consultation,
  now: number,
): { events: Event[]; refusal?: string } {
  const proven = isProven(m, finalRun, now);
  const facts: GateFacts = {
    fault: proven ? undefined : 'work-remains',
    success: proven,
    failure: !proven,
    repeat: false,
    streak: m.gates.stuckStops,
    refusalsLeft: STOPS_BEFORE_PAUSE - 1 - m.gates.stalls,
    jevSpent: m.gates.doubtedTree === m.workspace.tree,
    escalations: [],
  };
  const ruling = ruleOn(facts, consultation.jev, consultation.policy);
  const judged: Event = {
    type: 'judged',
    receipt: { gate: 'stop', features: [], facts, ...consultation, ...outcomeOf(ruling) },
  };
  const doubts = ruling.doubts.map((doubt) => doubtText(doubt, [], m.task));
  if (proven && ruling.action === 'accept')
    return {
      events: [judged, ...recorded(m, [doubtedAtCompletion(doubts)]), { type: 'finished', tree: finalRun.tree }],
    };
  if (ruling.action === 'give-up' || ruling.escalation) {
    const text = ruling.escalation
      ? 'Jev found the mission stuck at three stops running.'
      : `The orchestrator stopped ${STOPS_BEFORE_PAUSE} times in a row with no progress.`;
    return { events: [judged, { type: 'asked', question: { kind: 'no-progress', text } }] };
  }
  const refusal = proven
    ? lines(doubts, 'If something is missing, add a feature to the plan.')
    : lines(
        ruling.falseClaim && FALSE_CLAIM,
        'The mission is not complete.',
        doubts,
        ruling.changeApproach && CHANGE_APPROACH,
      );
  return {
    events: [judged, { type: 'stop-refused', reason: refusal, streak: ruling.streak, byJev: ruling.byJev }],
    refusal,
  };
}
