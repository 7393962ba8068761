import type { Event } from '../../journal/events.ts';
import { checksOf, type FeatureSpec, type Plan } from '../../plan/plan.ts';
import { familyOf, handlerIds, handlerOf, lineageOf } from '../schedule/graph.ts';
import { type Feature, featureOf, featuresOf, isSettled, type Mission, union } from './mission.ts';

const FAILURES_KEPT = 8;

const fresh = (spec: FeatureSpec): Feature => ({
  spec,
  status: 'pending',
  handoffs: [],
  files: [],
  attempts: 0,
  rounds: 0,
  iterations: 0,
  owed: [],
  deferred: [],
  failures: [],
});

/** What a validator is asked to prove. */
export const proofOf = ({ description, check, loop, doneWhen }: FeatureSpec): string =>
  JSON.stringify([description, check, loop?.until, doneWhen]);

export function adoptPlan(m: Mission, { features, ...plan }: Plan): void {
  const commands = new Set(checksOf({ ...plan, features }));
  m.plan = plan;
  m.features = features.map((spec) => {
    const earlier = featureOf(m, spec.id);
    // A status means something only for the kind that earned it: a failed decision could never be decided.
    const known =
      earlier?.spec.kind === spec.kind
        ? earlier
        : { ...fresh(spec), handoffs: earlier?.handoffs ?? [], files: earlier?.files ?? [] };
    // A PASS vouches only for what the validator was asked to prove.
    const unproven = spec.kind === 'work' && known.status === 'completed' && proofOf(known.spec) !== proofOf(spec);
    return {
      ...known,
      spec,
      status: unproven ? 'implemented' : known.status,
      owed: known.owed.filter((command) => commands.has(command)),
      deferred: known.deferred.filter((command) => commands.has(command)),
      look: known.look === 'replan' ? undefined : known.look,
    };
  });
  const handlers = handlerIds(m);
  for (const feature of m.features) {
    if (!handlers.has(feature.spec.id)) {
      if (feature.skipped === 'standby') Object.assign(feature, { status: 'pending', skipped: undefined });
    } else if (feature.status === 'pending' && !lineageOf(m, feature).some((each) => each.attempts || each.findings))
      Object.assign(feature, { status: 'skipped', skipped: 'standby' });
  }
  m.questions = m.questions.filter((question) => !question.feature || featureOf(m, question.feature));
}

export function evolveFeature(m: Mission, event: Event, at: number): void {
  for (const feature of featuresOf(m, subjectsOf(event))) {
    if (event.type === 'failed') callHandler(m, feature, event.reason);
    Object.assign(feature, changeTo(feature, event, at));
  }
}

function subjectsOf(event: Event): string[] {
  if ('features' in event) return event.features;
  if (event.type === 'reported') return event.report.features;
  const id = event.type === 'held' ? event.question.feature : 'feature' in event ? event.feature : undefined;
  return id === undefined ? [] : [id];
}

function changeTo(feature: Feature, event: Event, at: number): Partial<Feature> {
  switch (event.type) {
    case 'handed-off': {
      const { type: _, feature: _id, ...handoff } = event;
      return {
        handoffs: [...feature.handoffs, handoff],
        testsAsked: handoff.status === 'blocked' && handoff.testsNeeded.length > 0,
      };
    }
    case 'implemented':
      return { status: 'implemented', owed: union(feature.owed, event.owed), deferred: event.deferred };
    case 'iterated':
      return { status: 'pending', iterations: feature.iterations + 1, findings: event.reason, deferred: [] };
    case 'completed':
      return {
        status: 'completed',
        completedAt: at,
        owed: [],
        failures: [],
        findings: undefined,
        looked: false,
        toFix: undefined,
        undone: undefined,
      };
    case 'failed':
      return { ...setBack(feature, event), alone: feature.alone || event.alone, toFix: event.issues ?? feature.toFix };
    case 'reopened':
      return setBack(feature, event);
    case 'reported':
      return { testsAsked: false };
    case 'requeued':
      return { status: 'pending', fired: false };
    case 'skipped':
      return { status: 'skipped', skipped: event.why };
    case 'routed':
      return { status: 'completed', route: event.route, completedAt: at };
    case 'stumbled':
      return { failures: [...feature.failures, event.failure].slice(-FAILURES_KEPT) };
    case 'second-look':
      return { look: event.look, looked: true };
    case 'advised':
      return { advice: event.text, look: undefined };
    case 'held':
      return { hold: event.question };
    default:
      return {};
  }
}

function setBack(feature: Feature, { reason, owed }: { reason: string; owed: string[] }): Partial<Feature> {
  return {
    status: 'failed',
    findings: reason,
    rounds: feature.rounds + 1,
    owed: union(feature.owed, owed),
    deferred: [],
    undone: undefined,
  };
}

function callHandler(m: Mission, caller: Feature, reason: string): void {
  const handler = handlerOf(m, caller);
  for (const part of handler ? familyOf(m, handler) : []) {
    if (!isSettled(part) || part.skipped === 'person' || (part.spec.sideEffect && part.fired)) continue;
    Object.assign(part, {
      status: 'pending',
      skipped: undefined,
      route: undefined,
      findings: `${caller.spec.id} failed: ${reason}`,
    });
  }
}
