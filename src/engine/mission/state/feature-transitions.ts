import type { Escalation } from '../../jev/receipt.ts';
import type { Event } from '../../journal/events.ts';
import { trackWork } from '../../proof/undone-work.ts';
import { union } from '../../union.ts';
import { pathsOf } from '../../workspace/change.ts';
import { adoptPlan, implementedWith } from './adopt-plan.ts';
import type { Agents } from './agents.ts';
import { leaseOf } from './agents.ts';
import type { Conversation } from './conversation.ts';
import { renewsBudgets } from './conversation.ts';
import type { Feature, FeatureState, Need, Setback, WithFeatures } from './feature.ts';
import { featureOf, isLeftOut, isSettled } from './feature.ts';
import { familyOf, handlerOf } from './graph.ts';

const FAILURES_KEPT = 8;

const NEED_FOR: Record<Escalation, Need[]> = { debug: ['diagnosis'], retry: [], replan: ['replan'], ask: ['approval'] };
const ESCALATED_NEEDS = Object.values(NEED_FOR).flat();

type Context = WithFeatures & { agents: Agents; conversation: Conversation };

export function evolveFeatures(m: Context, event: Event, at: number): Feature[] {
  if (event.type === 'planned') return adoptPlan(m, event.plan);
  trackWork(m, event);
  if (renewsBudgets(m.conversation, event)) for (const feature of m.features) feature.rounds = 0;
  for (const id of subjectsOf(m, event)) {
    const feature = featureOf(m, id);
    if (!feature) continue;
    if (event.type === 'failed') callHandler(m, feature, event.reason);
    updateHistory(feature, event, at);
    feature.state = nextState(feature, event);
  }
  return m.features;
}

function subjectsOf(m: Context, event: Event): string[] {
  switch (event.type) {
    case 'leased':
      return event.grant.role === 'worker' ? event.grant.features : [];
    case 'bound':
    case 'released': {
      const lease = leaseOf(m, event.lease);
      return lease?.role === 'worker' ? lease.features : [];
    }
    case 'reported':
      return event.report.features;
    case 'answered':
      return m.conversation.questions.slice(0, 1).flatMap(({ feature }) => feature ?? []);
    default:
      return 'features' in event ? (event.features ?? []) : 'feature' in event && event.feature ? [event.feature] : [];
  }
}

/** Every move between a feature's states, but for those of a new plan and of an onFail handler that is called. */
function nextState({ state, setback }: Feature, event: Event): FeatureState {
  const known = 'needs' in state ? state.needs : [];
  const waiting = (failed: boolean, needs = known): FeatureState => ({ kind: 'waiting', failed, needs });
  const needing = (met: Need[], added: Need[] = []): FeatureState =>
    'needs' in state ? { ...state, needs: [...known.filter((need) => !met.includes(need)), ...added] } : state;
  switch (event.type) {
    case 'leased':
      return { kind: 'building', needs: known.filter((need) => need === 'tests') };
    case 'handed-off':
      return event.status === 'blocked' && event.testsNeeded.length ? waiting(true, ['tests']) : needing(['tests']);
    case 'released':
      return state.kind === 'building' ? waiting(setback !== undefined) : state;
    case 'implemented':
      return implementedWith(event.deferred);
    case 'iterated':
    case 'requeued':
      return waiting(false);
    case 'failed':
    case 'reopened':
      return waiting(true);
    case 'completed':
      return { kind: 'completed' };
    case 'routed':
      return { kind: 'completed', route: event.route };
    case 'skipped':
      return { kind: 'skipped', why: event.why };
    case 'escalated':
      return needing(ESCALATED_NEEDS, NEED_FOR[event.to]);
    case 'route-unclear':
      return needing(['route'], ['route']);
    case 'reported':
      return needing(['tests']);
    case 'advised':
      return needing(ESCALATED_NEEDS);
    case 'answered':
      return needing([...ESCALATED_NEEDS, 'route']);
    default:
      return state;
  }
}

function updateHistory(feature: Feature, event: Event, at: number): void {
  switch (event.type) {
    case 'leased':
      feature.attempts += 1;
      return;
    case 'bound':
      feature.assignee = event.agent;
      feature.started = true;
      return;
    case 'handed-off': {
      const { type: _, feature: _id, ...handoff } = event;
      feature.handoffs.push(handoff);
      return;
    }
    case 'released':
      feature.files = union(feature.files, pathsOf(event.changes ?? []));
      return;
    case 'implemented':
      feature.extraChecks = union(feature.extraChecks, event.extraChecks);
      return;
    case 'iterated':
      feature.iterations += 1;
      feature.setback = { cause: 'iteration', text: event.reason };
      return;
    case 'failed':
      feature.alone ||= event.alone;
      feature.toFix = event.issues ?? feature.toFix;
      setBack(feature, { cause: 'failure', text: event.reason }, event.extraChecks);
      return;
    case 'reopened':
      setBack(feature, { cause: event.cause, text: event.reason }, event.extraChecks);
      return;
    case 'completed':
      feature.completedAt = at;
      feature.extraChecks = [];
      feature.setback = feature.toFix = feature.undone = feature.advice = undefined;
      forgetFailures(feature);
      return;
    case 'proved':
      feature.proof = event.proof;
      return;
    case 'routed':
      feature.completedAt = at;
      return;
    case 'requeued':
      feature.started = false;
      return;
    case 'failure-noted':
      feature.failures = [...feature.failures, event.failure].slice(-FAILURES_KEPT);
      return;
    case 'escalated':
      feature.escalated = true;
      return;
    case 'advised':
      feature.advice = event.text;
      return;
    case 'answered':
      feature.iterations = 0;
      forgetFailures(feature);
      return;
  }
}

function setBack(feature: Feature, setback: Setback, extraChecks: string[]): void {
  feature.setback = setback;
  feature.rounds += 1;
  feature.extraChecks = union(feature.extraChecks, extraChecks);
  feature.undone = undefined;
}

function forgetFailures(feature: Feature): void {
  feature.failures = [];
  feature.escalated = false;
}

function callHandler(m: WithFeatures, caller: Feature, reason: string): void {
  const handler = handlerOf(m, caller);
  for (const part of handler ? familyOf(m, handler) : []) {
    if (!isSettled(part) || isLeftOut(part) || (part.spec.sideEffect && part.started)) continue;
    part.state = { kind: 'waiting', failed: false, needs: [] };
    part.setback = { cause: 'called', text: `${caller.spec.id} failed: ${reason}` };
  }
}
