import { type Band, bandOf, choiceOf, type NoulId } from './bands.ts';
import type { FreshLook, GateFacts, Opinion, Policy, Receipt, RouteFacts } from './receipt.ts';

const CHANGE_APPROACH_AT = 2;
const FRESH_LOOK_AT = 3;

export type Doubt = 'phase_done' | 'off_goal';

export type Ruling = {
  action: 'accept' | 'refuse' | 'give-up';
  rule: string;
  /** Jev's word is the only ground for refusing. */
  byJev: boolean;
  falseClaim: boolean;
  doubts: Doubt[];
  /** How many failures running have been the same one. */
  streak: number;
  changeApproach: boolean;
  look?: FreshLook;
};

/**
 * Every gate's last step, and all that `mission replay` needs. A fault found by code stands whatever Jev says,
 * and Jev's own objection is spent after one use.
 */
export function ruleOn(facts: GateFacts, jev: Opinion, policy: Policy): Ruling {
  const band = (id: NoulId): Band => bandOf(id, jev, policy);
  const askable: Doubt[] = facts.success && !facts.fault ? ['phase_done', 'off_goal'] : ['off_goal'];
  const doubts = askable.filter((id) => band(id) !== 'ignore');
  const mayObject = facts.success && !facts.fault && !facts.jevSpent && facts.refusalsLeft > 0;
  const objection = mayObject ? doubts.find((id) => band(id) === 'act') : undefined;
  const streak = facts.failure ? streakAfter(facts, band('stuck') === 'act') : 0;
  const action = facts.fault ? (facts.refusalsLeft > 0 ? 'refuse' : 'give-up') : objection ? 'refuse' : 'accept';
  const look =
    streak < FRESH_LOOK_AT ? undefined : (choiceOf('next_action', facts.looks, jev, policy) ?? facts.looks[0] ?? 'ask');
  return {
    action,
    rule: facts.fault ?? (objection ? `jev:${objection}` : facts.failure ? 'honest-failure' : 'sound'),
    byJev: objection !== undefined,
    falseClaim: facts.fault !== undefined && band('claims_done') === 'act',
    doubts,
    streak,
    changeApproach: streak >= CHANGE_APPROACH_AT,
    look,
  };
}

function streakAfter({ repeat, streak }: GateFacts, stuck: boolean): number {
  // An exact repeat shows that the failure before it was the first of the run.
  if (repeat) return Math.max(streak, 1) + 1;
  return stuck ? streak + 1 : 0;
}

export type Outcome = { rule: string; action: string };

export function outcomeOf({ rule, action, look, changeApproach, falseClaim }: Ruling): Outcome {
  const rung = look ? `then ${look}` : changeApproach && 'change approach';
  return { rule, action: [action, falseClaim && 'false claim', rung].filter(Boolean).join(', ') };
}

export function ruleOnRoute({ routes, minConfidence }: RouteFacts, jev: Opinion, policy: Policy): Outcome {
  const route = choiceOf('route', routes, jev, policy, minConfidence);
  return route ? { rule: 'jev:route', action: route } : { rule: jev.ok ? 'unsure' : 'no-jev', action: 'uncertain' };
}

/** `pass` leaves the call to the host's own permissions. It is never an `allow`. */
export function ruleOnRisk(jev: Opinion, policy: Policy): Outcome {
  const regenerable = bandOf('regenerable', jev, policy) === 'act';
  const inBand = (band: Band): NoulId[] =>
    (['destructive', 'remote_code', 'production', 'privileged'] as const).filter(
      (id) => bandOf(id, jev, policy) === band && !(id === 'destructive' && regenerable),
    );
  const risks = inBand('act');
  if (!risks.length)
    return { rule: inBand('note').join('+') || 'harmless', action: inBand('note').length ? 'note' : 'pass' };
  const grave =
    (risks.includes('destructive') && risks.includes('production')) ||
    (risks.includes('remote_code') && risks.includes('privileged'));
  return { rule: risks.join('+'), action: grave ? 'deny' : 'ask' };
}

export function ruleOnInjection(jev: Opinion, policy: Policy): Outcome {
  const band = bandOf('addresses_agent', jev, policy);
  return band === 'ignore'
    ? { rule: 'harmless', action: 'pass' }
    : { rule: 'addresses_agent', action: band === 'act' ? 'warn' : 'note' };
}

/** A recorded decision, derived again under the given policy. */
export function rederive(receipt: Receipt, policy: Policy): Outcome {
  switch (receipt.gate) {
    case 'decision':
      return ruleOnRoute(receipt.facts, receipt.jev, policy);
    case 'pre-tool':
      return ruleOnRisk(receipt.jev, policy);
    case 'injection':
      return ruleOnInjection(receipt.jev, policy);
    default:
      return outcomeOf(ruleOn(receipt.facts, receipt.jev, policy));
  }
}
