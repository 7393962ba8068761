import { goBackToPlanner } from '../../checks/faults.ts';
import { fixesOf } from '../../contract/fixes.ts';
import { hasLastPass } from '../../contract/verdicts.ts';
import type { Question } from '../../journal/events.ts';
import { budgetQuestion, cannotStartQuestion, unusableCheckQuestion } from '../conversation/questions.ts';
import type { Job } from '../jobs.ts';
import { JOBS } from '../jobs.ts';
import { writersOf } from '../state/agents.ts';
import type { Feature, FeatureState } from '../state/feature.ts';
import { idsOf, inCompletionOrder, isCompleted, isSettled, needs } from '../state/feature.ts';
import { openChildren } from '../state/graph.ts';
import { modeOf } from '../state/lifecycle.ts';
import type { Mission } from '../state/mission.ts';
import { hasPlan } from '../state/mission.ts';
import type { UsageLimit } from '../state/spending.ts';
import type { MissionObstacle, Offer } from './eligibility.ts';
import { featureObstacle, missionObstacle, obstacleTo } from './eligibility.ts';
import { limitOn } from './usage-limit.ts';

export const MAX_FEATURES_PER_VALIDATOR = 8;

export type Step =
  | { kind: 'ended' }
  /** For the agents or, with `limit`, for its reset. */
  | { kind: 'wait'; limit?: UsageLimit }
  | { kind: 'ask'; question: Question }
  | { kind: 'plan' }
  | { kind: 'replan'; feature: string }
  /** The plan has checks that no agent could make pass. */
  | { kind: 'mend-checks' }
  | { kind: 'recheck'; features: string[] }
  | { kind: 'decide'; feature: string }
  | { kind: 'dispatch'; offers: Offer[] }
  | { kind: 'finish' };

/** The steps that only the orchestrator can take. */
export const NEEDS_ORCHESTRATOR: Step['kind'][] = ['plan', 'replan', 'mend-checks', 'finish'];

/** The one answer to "what now?". `recheck` and `decide` are the engine's own to carry out. */
export function nextStep(m: Mission, now: number): Step {
  const step = affordableStep(m, missionObstacle(m, now), now);
  const needsQuiet =
    step.kind === 'ask' || step.kind === 'finish' || step.kind === 'plan' || step.kind === 'mend-checks';
  return needsQuiet && m.agents.leases.length ? { kind: 'wait' } : step;
}

export function waitsForLimit(m: Mission, now: number): boolean {
  const step = nextStep(m, now);
  return step.kind === 'wait' && step.limit !== undefined;
}

/** A spent budget or a usage limit holds back only the steps that need a model. */
function affordableStep(m: Mission, obstacle: MissionObstacle | undefined, now: number): Step {
  if (obstacle?.kind === 'ended') return { kind: 'ended' };
  if (obstacle?.kind === 'open-question') return { kind: 'ask', question: obstacle.question };
  const step = nextWork(m);
  const spends = ['dispatch', 'plan', 'replan', 'mend-checks'].includes(step.kind);
  if (spends && obstacle?.kind === 'budget') return { kind: 'ask', question: budgetQuestion(obstacle.budget) };
  const limit = limitOn(m.spending, now);
  return limit && (spends || step.kind === 'wait') ? { kind: 'wait', limit } : step;
}

const offerOf = (job: Job, features: Feature[]): Offer => ({
  role: JOBS[job].role,
  job,
  features: idsOf(features.slice(0, MAX_FEATURES_PER_VALIDATOR)),
});

const together = (job: Job, features: Feature[]): Offer[] => (features.length ? [offerOf(job, features)] : []);
const oneEach = (job: Job, features: Feature[]): Offer[] => features.map((feature) => offerOf(job, [feature]));

/** What is worth doing, most urgent first. Whether an agent may do it now is for `eligibility.ts` to say. */
function nextWork(m: Mission): Step {
  const { leases } = m.agents;
  const children = openChildren(m);
  const dispatch = (wanted: Offer[]): Step | undefined => {
    const offers = eligible(m, wanted, children);
    return offers.length ? { kind: 'dispatch', offers } : undefined;
  };
  const byAdviser = (): Step | undefined => (modeOf(m) === 'direct' ? dispatch([offerOf('plan', [])]) : undefined);
  if (!hasPlan(m)) return byAdviser() ?? { kind: 'plan' };
  if (goBackToPlanner(m)) return byAdviser() ?? { kind: 'mend-checks' };
  if (m.baseline.faults.length) return { kind: 'ask', question: unusableCheckQuestion(m) };

  const quiet = !writersOf(m).length;
  const inState = (kind: FeatureState['kind']): Feature[] => m.features.filter(({ state }) => state.kind === kind);
  const deferred = inState('deferred');
  if (quiet && deferred.length) return { kind: 'recheck', features: idsOf(deferred) };
  // A fix goes first, so that one validator judges it together with the features that still wait for a PASS.
  const fixes = fixesOf(m).filter(({ state }) => state.kind === 'waiting' && !state.needs.length);
  const urgent = dispatch(oneEach('build', fixes)) ?? dispatch(together('judge', inState('implemented')));
  if (urgent) return urgent;

  const { ready, question } = readyOrAsking(m, children);
  const decision = ready.find(({ spec }) => spec.kind === 'decision');
  if (quiet && decision) return { kind: 'decide', feature: decision.spec.id };
  const work = ready
    .filter(({ spec }) => spec.kind === 'work')
    .sort((a, b) => Number(b.spec.id === m.jev.focus) - Number(a.spec.id === m.jev.focus));
  const toReplan = modeOf(m) === 'direct' ? undefined : work.find((feature) => needs(feature, 'replan'));
  if (quiet && toReplan) return { kind: 'replan', feature: toReplan.spec.id };
  const untested = work.filter((feature) => needs(feature, 'tests'));
  const tested = work.filter((feature) => !needs(feature, 'tests'));
  const toDiagnose = tested.filter((feature) => needs(feature, 'diagnosis'));
  const working =
    dispatch(together('tests-first', untested)) ??
    dispatch(oneEach('debug', toDiagnose)) ??
    dispatch(oneEach('build', tested));
  if (working) return working;
  if (leases.length) return { kind: 'wait' };

  if (question) return { kind: 'ask', question };
  const open = m.features.find((feature) => !isSettled(feature));
  if (open) return { kind: 'ask', question: cannotStartQuestion(open) };
  if (hasLastPass(m)) return { kind: 'finish' };
  return { kind: 'dispatch', offers: eligible(m, [offerOf('revalidate', mostAffected(m))], children) };
}

/** As many of these as may start together, in order. */
function eligible(m: Mission, wanted: Offer[], children: Map<string, string[]>): Offer[] {
  const offers: Offer[] = [];
  for (const offer of wanted) {
    const obstacle = obstacleTo(m, offer, [...m.agents.leases, ...offers], children);
    if (!obstacle) offers.push(offer);
    else if (obstacle.kind === 'max-parallel' || obstacle.kind === 'phase-lock') break;
  }
  return offers;
}

/** The features that no agent has and nothing holds back, and the first question that holds one back. */
function readyOrAsking(m: Mission, children: Map<string, string[]>): { ready: Feature[]; question?: Question } {
  const busy = new Set(m.agents.leases.flatMap((lease) => lease.features));
  const ready: Feature[] = [];
  let question: Question | undefined;
  for (const feature of m.features) {
    if (busy.has(feature.spec.id)) continue;
    const obstacle = featureObstacle(m, feature, children);
    if (!obstacle) ready.push(feature);
    else if (obstacle.kind === 'waits-for-person') question ??= obstacle.question;
  }
  return { ready, question };
}

export const completedWork = (features: Feature[]): Feature[] =>
  inCompletionOrder(features.filter((feature) => isCompleted(feature) && feature.spec.kind === 'work'));

/** The finished features whose files changed since the last PASS, or else the one finished last. */
function mostAffected(m: Mission): Feature[] {
  const unseen = new Set(m.workspace.unseen);
  const completed = completedWork(m.features);
  const touched = completed.filter((feature) => feature.files.some((path) => unseen.has(path)));
  return touched.length ? touched : completed.slice(-1);
}
