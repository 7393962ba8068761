import { routeLabels } from '../judgment/questions.ts';
import type { Counsel } from '../judgment/receipt.ts';
import { ruleOnRoute } from '../judgment/ruling.ts';
import { takeRoute } from '../mission/answer.ts';
import type { Event } from '../mission/events.ts';
import type { Feature, Mission } from '../mission/mission.ts';
import { routeQuestion } from '../mission/questions.ts';

export function decideRoute(m: Mission, decision: Feature, counsel: Counsel): Event[] {
  const { id, routes = {}, minConfidence } = decision.spec;
  const facts = { routes: routeLabels(decision.spec), minConfidence };
  const outcome = ruleOnRoute(facts, counsel.jev, counsel.policy);
  const judged: Event = {
    type: 'judged',
    receipt: { gate: 'decision', features: [id], facts, ...counsel, ...outcome },
  };
  if (Object.hasOwn(routes, outcome.action)) return [judged, ...takeRoute(m, decision, outcome.action)];
  return [judged, { type: 'held', question: routeQuestion(decision) }];
}
