import { routeLabels } from '../jev/questions.ts';
import type { Consultation } from '../jev/receipt.ts';
import { ruleOnRoute } from '../jev/ruling.ts';
import type { Event } from '../journal/events.ts';
import { takeRoute } from '../mission/conversation/hear.ts';
import type { Feature } from '../mission/state/feature.ts';
import type { Mission } from '../mission/state/mission.ts';

export function decideRoute(m: Mission, decision: Feature, consultation: Consultation): Event[] {
  const { id, routes = {}, minConfidence } = decision.spec;
  const facts = { routes: routeLabels(decision.spec), minConfidence };
  const outcome = ruleOnRoute(facts, consultation.jev, consultation.policy);
  const judged: Event = {
    type: 'judged',
    receipt: { gate: 'decision', features: [id], facts, ...consultation, ...outcome },
  };
  if (Object.hasOwn(routes, outcome.action)) return [judged, ...takeRoute(m, decision, outcome.action)];
  return [judged, { type: 'route-unclear', feature: id }];
}
