import type { CheckResult } from '../checks/check-result.ts';
import { standingChecks } from '../checks/results.ts';
import type { Consultation, GateFacts } from '../jev/receipt.ts';
import { outcomeOf, ruleOn } from '../jev/ruling.ts';
import type { Event, Question } from '../journal/events.ts';
import { consentQuestion } from '../mission/conversation/questions.ts';
import { cutShort } from '../mission/schedule/endings.ts';
import { nextStep } from '../mission/schedule/next-step.ts';
import { isSettled, type Mission } from '../mission/state/mission.ts';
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
  const { commands = [], concerns = [], sandbox } = m.proposal ?? {};
  const needsConsent = commands.length + concerns.length > 0 && !m.questions.some(({ kind }) => kind === 'consent');
  if (needsConsent && (text || !waits))
    return consentQuestion({
      commands,
      sandbox,
      concerns: text ? [...concerns, `The orchestrator says: ${text}`] : concerns,
    });
  return text && !m.questions.length ? { kind: 'model', text } : undefined;
}

/** Lines 2 and 3 of the gate, which need no checks. `judge` means that neither applies. */
export function openStop(m: Mission, stop: Stop): { events: Event[]; outcome: 'wait' | 'pause' | 'judge' } {
  const gone = m.leases.filter((lease) => !lease.agent || !stop.running.includes(lease.agent));
  const events = gone.flatMap((lease) => cutShort([lease], lease.agent ? 'ended with no reply' : 'never started'));
  // A background agent that died before its gate is no longer listed, and its notification is still to come.
  const waits = stop.running.length > 0 || m.awaited.length > 0 || gone.some(({ background }) => background);
  const question = questionAtStop(m, questionIn(stop.message), waits);
  if (question) events.push({ type: 'asked', question });
  if (waits) {
    if (m.spoke === 'now' || m.awaited.length) events.push({ type: 'turn-ended', paused: false, waiting: true });
    return { events, outcome: 'wait' };
  }

  const asks = m.questions.length > 0 || events.some(({ type }) => type === 'asked');
  // Words from an earlier turn may have asked for a pause, which is moot once no work is left.
  const wantsPause = m.spoke === 'now' || (m.spoke === 'earlier' && !m.features.every(isSettled));
  return { events, outcome: wantsPause || asks ? 'pause' : 'judge' };
}

/** A fresh run of the checks, and the tree that it vouches for. */
export type Proof = { tree: string; results: CheckResult[] };

function isProven(m: Mission, proof: Proof | undefined, now: number): proof is Proof {
  if (!proof || nextStep(m, now).kind !== 'finish' || proof.tree !== m.passTree) return false;
  const passed = new Set(proof.results.flatMap(({ command, outcome }) => (outcome === 'pass' ? [command] : [])));
  return standingChecks(m).every((command) => passed.has(command));
}

/** Lines 4 and 5 of the gate. */
export function decideStop(
  m: Mission,
  proof: Proof | undefined,
  consultation: Consultation,
  now: number,
): { events: Event[]; refusal?: string } {
  const proven = isProven(m, proof, now);
  const facts: GateFacts = {
    fault: proven ? undefined : 'work-remains',
    success: proven,
    failure: !proven,
    repeat: false,
    streak: m.stuckStops,
    refusalsLeft: STOPS_BEFORE_PAUSE - 1 - m.stalls,
    jevSpent: m.doubtedTree === m.tree,
    looks: [],
  };
  const ruling = ruleOn(facts, consultation.jev, consultation.policy);
  const judged: Event = {
    type: 'judged',
    receipt: { gate: 'stop', features: [], facts, ...consultation, ...outcomeOf(ruling) },
  };
  const doubts = ruling.doubts.map((doubt) => doubtText(doubt, [], m.task));
  if (proven && ruling.action === 'accept')
    return {
      events: [
        judged,
        ...doubts.map((text): Event => ({ type: 'flagged', text })),
        { type: 'finished', tree: proof.tree },
      ],
    };
  if (ruling.action === 'give-up' || ruling.look) {
    const text = ruling.look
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
