import { type Band, bandOf, choiceOf, type NoulId } from './bands.ts';
import type { Escalation, GateFacts, GateOutcome, Opinion, Policy, Receipt, RouteFacts } from './receipt.ts';

const CHANGE_APPROACH_AT = 2;
const ESCALATE_AT = 3;

export type Doubt = 'phase_done' | 'off_goal';

export type Ruling = {
  action: 'accept' | 'refuse' | 'give-up';
  rule: string;
  /** Jev's word is the only ground for refusing. */
  byJev: boolean;
  falseClaim: boolean;
  /** For the refusal if there is one, or else for the validator's brief and the summary. */
  doubts: Doubt[];
  /** Answers that call for caution and moved nothing. */
  noted: NoulId[];
  /** How many failures running have been the same one. */
  streak: number;
  changeApproach: boolean;
  escalation?: Escalation;
};

/**
 * Every gate's last step, and all that `mission replay` needs. A fault found by code stands whatever Jev says,
 * and Jev's own objection is spent after one use.
 */
export function ruleOn(facts: GateFacts, jev: Opinion, policy: Policy): Ruling {
  const inBand = (band: Band): NoulId[] => bearingOn(facts).filter((id) => bandOf(id, jev, policy) === band);
  const [acting, noted] = [inBand('act'), inBand('note')];
  const mayObject = facts.success && !facts.fault && !facts.jevSpent && facts.refusalsLeft > 0;
  const objection = mayObject ? acting.find(isDoubt) : undefined;
  const streak = facts.failure ? streakAfter(facts, acting.includes('stuck')) : 0;
  const stuck = streak >= ESCALATE_AT;
  // An agent's escalation can wait until it has used its tries. A stop has no such later moment.
  const exhausted = facts.refusalsLeft <= 0 || (stuck && facts.fault === 'work-remains');
  const action = facts.fault ? (exhausted ? 'give-up' : 'refuse') : objection ? 'refuse' : 'accept';
  const escalation = choiceOf('next_action', facts.escalations, jev, policy) ?? facts.escalations[0] ?? 'ask';
  const doubts = (action === 'refuse' ? acting : [...acting, ...noted]).filter(isDoubt);
  return {
    action,
    rule: facts.fault ?? (objection ? `jev:${objection}` : facts.failure ? 'honest-failure' : 'sound'),
    byJev: objection !== undefined,
    falseClaim: acting.includes('claims_done'),
    doubts,
    noted: [...new Set([...(action === 'refuse' ? [] : doubts), ...noted])],
    streak,
    changeApproach: streak >= CHANGE_APPROACH_AT,
    escalation: stuck && action !== 'refuse' ? escalation : undefined,
  };
}

const isDoubt = (id: NoulId): id is Doubt => id === 'phase_done' || id === 'off_goal';

/** The nouls that can move a gate with these facts. */
export function bearingOn({ success, fault, failure }: GateFacts): NoulId[] {
  const bears = { phase_done: success && !fault, claims_done: fault, stuck: failure, off_goal: true };
  return (Object.keys(bears) as (keyof typeof bears)[]).filter((id) => bears[id]);
}

function streakAfter({ repeat, streak }: GateFacts, stuck: boolean): number {
  // An exact repeat shows that the failure before it was the first of the run.
  if (repeat) return Math.max(streak, 1) + 1;
  return stuck ? streak + 1 : 0;
}

export const outcomeOf = ({ rule, action, escalation, changeApproach, falseClaim, noted }: Ruling): GateOutcome => ({
  rule,
  action,
  falseClaim: falseClaim || undefined,
  next: escalation ?? (changeApproach ? 'change-approach' : undefined),
  noted: noted.length ? noted : undefined,
});

/** Why Jev's word moved nothing. */
function unmoved(jev: Opinion, { mode }: Policy, otherwise: string): string {
  if (!jev.ok || mode === 'off') return 'no-jev';
  return mode === 'observe' ? 'observe' : otherwise;
}

export function ruleOnRoute({ routes, minConfidence }: RouteFacts, jev: Opinion, policy: Policy): GateOutcome {
  const route = choiceOf('route', routes, jev, policy, minConfidence);
  return route
    ? { rule: 'jev:route', action: route }
    : { rule: unmoved(jev, policy, policy.mode === 'warn' ? 'warn' : 'unsure'), action: 'uncertain' };
}

/** `pass` leaves the call to the host's own permissions. It is never an `allow`. */
export function ruleOnRisk(jev: Opinion, policy: Policy): GateOutcome {
  const regenerable = bandOf('regenerable', jev, { ...policy, mode: 'enforce' }) === 'act';
  const inBand = (band: Band): NoulId[] =>
    (['destructive', 'remote_code', 'production', 'privileged'] as const).filter(
      (id) => bandOf(id, jev, policy) === band && !(id === 'destructive' && regenerable),
    );
  const risks = inBand('act');
  if (!risks.length)
    return {
      rule: inBand('note').join('+') || unmoved(jev, policy, 'harmless'),
      action: inBand('note').length ? 'note' : 'pass',
    };
  const grave =
    (risks.includes('destructive') && risks.includes('production')) ||
    (risks.includes('remote_code') && risks.includes('privileged'));
  return { rule: risks.join('+'), action: grave ? 'deny' : 'ask' };
}

export function ruleOnInjection(jev: Opinion, policy: Policy): GateOutcome {
  const band = bandOf('addresses_agent', jev, policy);
  return band === 'ignore'
    ? { rule: unmoved(jev, policy, 'harmless'), action: 'pass' }
    : { rule: 'addresses_agent', action: band === 'act' ? 'warn' : 'note' };
}

/** A recorded decision, derived again under the given policy. */
export function rederive(receipt: Receipt, policy: Policy): GateOutcome {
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
