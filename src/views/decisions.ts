import { type Reading, readingsOf } from '../engine/jev/readings.ts';
import type { Opinion } from '../engine/jev/receipt.ts';
import type { Decision, Replayed } from '../engine/jev/replay.ts';
import { lines, listed, oneLine } from '../engine/wording.ts';
import { actionText } from './outcomes.ts';

export const NO_DECISIONS = 'No gate has decided anything in this mission yet.';

export function headingOf({ number, at, gate, features, facts }: Decision): string {
  const subject = 'tool' in facts ? facts.tool : listed(features);
  return oneLine(`#${number} ${new Date(at).toISOString().slice(0, 19)}Z ${gate} ${subject}`, 200);
}

export const outcomeLine = (outcome: Replayed): string =>
  oneLine(`${actionText(outcome)}${outcome.first ? `, ${outcome.first} first` : ''} (rule: ${outcome.rule})`, 300);

function callText(jev: Opinion, mode: string): string {
  if (jev.ok) return `${jev.model}, ${mode}, ${jev.ms} ms${jev.tokens === null ? '' : `, ${jev.tokens} tokens`}`;
  return jev.cause === 'not-asked'
    ? `not asked (${jev.detail})`
    : `failed after ${jev.ms} ms (${jev.cause}: ${jev.detail})`;
}

function readingText({ question, value, probability, margin, band }: Reading): string {
  const past = margin === undefined ? '' : `margin ${margin < 0 ? '' : '+'}${margin.toFixed(2)}`;
  const chosen = value === undefined ? '' : `→ ${oneLine(String(value), 80)}`;
  return `${question.padEnd(15)}  ${probability.toFixed(2)}  ${past.padEnd(12)}  ${(band ?? '–').padEnd(6)}  ${chosen}`.trimEnd();
}

export function decisionsText(decisions: Decision[]): string {
  if (!decisions.length) return NO_DECISIONS;
  return lines(
    decisions.flatMap((decision) => [
      `${headingOf(decision)}: ${outcomeLine(decision)}`,
      `  Jev: ${oneLine(callText(decision.jev, decision.policy.mode), 400)}`,
      ...readingsOf(decision).map((reading) => `    ${readingText(reading)}`),
    ]),
    decisions.some(({ jev }) => jev.ok) &&
      'A margin is how far an answer is past its act threshold. An answer marked – had no bearing on that decision.',
  );
}

/** The form that `mission decisions --json` promises, which is not the journal's. */
export const decisionsData = (decisions: Decision[]): unknown[] =>
  decisions.map((decision) => {
    const { falseClaim: _claim, next: _next, noted: _noted, ...shown } = decision;
    return {
      ...shown,
      at: new Date(decision.at).toISOString(),
      facts: factsData(decision.facts),
      action: actionText(decision),
      readings: readingsOf(decision),
    };
  });

function factsData(facts: Decision['facts']): unknown {
  if (!('escalations' in facts)) return facts;
  const { escalations, ...rest } = facts;
  return { ...rest, looks: escalations };
}
