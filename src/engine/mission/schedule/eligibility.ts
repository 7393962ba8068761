import type { Grant, Question } from '../../journal/events.ts';
import { questionOn } from '../conversation/questions.ts';
import type { AgentRole } from '../jobs.ts';
import type { Feature } from '../state/feature.ts';
import { featuresOf, idsOf, isWaiting, needs } from '../state/feature.ts';
import { blockersOf, openChildren } from '../state/graph.ts';
import { isActive } from '../state/lifecycle.ts';
import type { Mission } from '../state/mission.ts';
import type { UsageLimit } from '../state/spending.ts';
import type { Budget } from './budgets.ts';
import { spentBudgets } from './budgets.ts';
import { canRunBeside, featuresBuiltBy } from './side-by-side.ts';
import { limitOn } from './usage-limit.ts';

// Who may start now. `nextStep` offers, and `admit` lets through, only what these rules allow.

/** One agent that could be dispatched. */
export type Offer = Pick<Grant, 'role' | 'job' | 'features'>;

/** Why no agent at all may start. */
export type MissionObstacle =
  | { kind: 'ended' }
  | { kind: 'open-question'; question: Question }
  | { kind: 'budget'; budget: Budget }
  | { kind: 'usage-limit'; limit: UsageLimit };

/** Why a feature cannot be taken up. */
export type FeatureObstacle =
  | { kind: 'not-waiting'; feature: Feature }
  | { kind: 'waits-for-features'; feature: Feature; blockers: string[] }
  | { kind: 'waits-for-person'; feature: Feature; question: Question };

/** Why one agent may not start. `views/obstacles.ts` has the words. */
export type Obstacle =
  | MissionObstacle
  | FeatureObstacle
  | { kind: 'not-work'; feature: Feature }
  | { kind: 'phase-lock'; running: AgentRole }
  | { kind: 'taken'; by: Offer }
  | { kind: 'one-at-a-time'; role: AgentRole }
  | { kind: 'not-one-feature' }
  | { kind: 'needs-diagnosis'; feature: Feature }
  | { kind: 'max-parallel'; running: string[] }
  | { kind: 'overlap'; feature: Feature; with: Feature }
  | { kind: 'not-for-validator'; feature: Feature }
  | { kind: 'not-handed-off'; features: string[] }
  | { kind: 'checks-unsettled' };

export function missionObstacle(m: Mission, now: number): MissionObstacle | undefined {
  if (!isActive(m)) return { kind: 'ended' };
  const [question] = m.conversation.questions;
  if (question) return { kind: 'open-question', question };
  const budget = spentBudgets(m, now).find(({ hard }) => hard);
  if (budget) return { kind: 'budget', budget };
  const limit = limitOn(m.spending, now);
  return limit && { kind: 'usage-limit', limit };
}

export function featureObstacle(m: Mission, feature: Feature, children = openChildren(m)): FeatureObstacle | undefined {
  if (!isWaiting(feature)) return { kind: 'not-waiting', feature };
  const blockers = blockersOf(m, feature, children);
  if (blockers.length) return { kind: 'waits-for-features', feature, blockers };
  const question = questionOn(feature);
  return question && { kind: 'waits-for-person', feature, question };
}

/** Why this agent may not start beside those that are `running`, if it may not. */
export function obstacleTo(
  m: Mission,
  offer: Offer,
  running: Offer[],
  children = openChildren(m),
): Obstacle | undefined {
  const { role } = offer;
  const isRunning = (some: AgentRole): boolean => running.some((other) => other.role === some);
  if (role === 'adviser') return isRunning(role) ? { kind: 'one-at-a-time', role } : undefined;
  const features = featuresOf(m, offer.features);
  const notWork = features.find(({ spec }) => spec.kind !== 'work');
  if (notWork) return { kind: 'not-work', feature: notWork };
  const opposite = role === 'worker' ? 'validator' : 'worker';
  if (isRunning(opposite) && m.settings.strictPhaseLock) return { kind: 'phase-lock', running: opposite };
  const by = running.find(
    (other) => other.role !== 'adviser' && other.features.some((id) => offer.features.includes(id)),
  );
  if (by) return { kind: 'taken', by };
  if (role === 'worker') return workerObstacle(m, features, featuresBuiltBy(m, running), children);
  return isRunning(role) ? { kind: 'one-at-a-time', role } : validatorObstacle(m, features, isRunning('worker'));
}

function workerObstacle(
  m: Mission,
  [feature, ...more]: Feature[],
  building: Feature[],
  children: Map<string, string[]>,
): Obstacle | undefined {
  if (!feature || more.length) return { kind: 'not-one-feature' };
  const obstacle = featureObstacle(m, feature, children);
  if (obstacle) return obstacle;
  if (needs(feature, 'diagnosis')) return { kind: 'needs-diagnosis', feature };
  if (building.length >= m.settings.maxParallel) return { kind: 'max-parallel', running: idsOf(building) };
  const rival = building.find((other) => !canRunBeside(feature, other));
  return rival && { kind: 'overlap', feature, with: rival };
}

function validatorObstacle(m: Mission, features: Feature[], besideWorker: boolean): Obstacle | undefined {
  const feature = features.find(({ state }) => state.kind === 'skipped' || state.kind === 'deferred');
  if (feature) return { kind: 'not-for-validator', feature };
  const waiting = features.filter(isWaiting);
  if (waiting.length && waiting.length < features.length) return { kind: 'not-handed-off', features: idsOf(waiting) };
  // The next PASS would most likely be set aside too, and each costs a step.
  const last = besideWorker ? m.agents.runs.findLast(({ role }) => role === 'validator') : undefined;
  return last?.outcome?.kind === 'pass-set-aside' ? { kind: 'checks-unsettled' } : undefined;
}
