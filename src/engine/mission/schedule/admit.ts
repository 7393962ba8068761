import { goBackToPlanner } from '../../checks/faults.ts';
import type { AgentRole, Subject } from '../jobs.ts';
import { jobFor } from '../jobs.ts';
import type { Feature } from '../state/feature.ts';
import { featureOf, featuresOf, idsOf, isFailed, isSettled, isWaiting } from '../state/feature.ts';
import { readyFeatures } from '../state/graph.ts';
import type { Mission } from '../state/mission.ts';
import { hasPlan } from '../state/mission.ts';
import { engineMustWait } from './by-engine.ts';
import type { Obstacle, Offer } from './eligibility.ts';
import { missionObstacle, obstacleTo } from './eligibility.ts';
import { nextStep } from './next-step.ts';

/** What an orchestrator asks for. With no features, it means the only ones that the role could take. */
export type DispatchRequest = { role: AgentRole; features: string[]; model?: string; byEngine?: boolean };

/** Why a dispatch is refused: something is in its way, or it was badly asked. */
export type DispatchRefusal =
  | Obstacle
  | { kind: 'wrong-model'; role: AgentRole; asked: string; model: string }
  | { kind: 'no-plan' }
  /** The person spoke while the checks before the engine's dispatch ran. */
  | { kind: 'engine-waits' }
  | { kind: 'unusable-check' }
  | { kind: 'no-feature-named' }
  | { kind: 'unknown-feature'; id: string; known: string[] }
  /** The checks before the dispatch reopened a feature, so the job is no longer the one that was asked for. */
  | { kind: 'reopened' };

export type Admission = { ok: true; offer: Offer } | { ok: false; refusal: DispatchRefusal };

const refuse = (refusal: DispatchRefusal): Admission => ({ ok: false, refusal });

export const settingsRole = (role: AgentRole): keyof Mission['settings']['models'] =>
  role === 'adviser' ? 'orchestrator' : role;

export function modelFor(m: Mission, role: AgentRole): { model: string; effort: string } {
  const key = settingsRole(role);
  return { model: m.settings.models[key], effort: m.settings.effort[key] };
}

/** Turns a request into a job, if the agent may start. It need not be one that `nextStep` would have chosen first. */
export function admit(m: Mission, request: DispatchRequest, now: number): Admission {
  const { role, model: asked } = request;
  const general = missionObstacle(m, now);
  if (general) return refuse(general);
  if (request.byEngine && engineMustWait(m)) return refuse({ kind: 'engine-waits' });
  const { model } = modelFor(m, role);
  if (asked && ![model, asked].includes('inherit') && asked !== model)
    return refuse({ kind: 'wrong-model', role, asked, model });
  if (!hasPlan(m) && role !== 'adviser') return refuse({ kind: 'no-plan' });

  if (m.baseline.faults.length && role !== 'adviser') return refuse({ kind: 'unusable-check' });

  const ids = request.features.length ? request.features : onlyChoice(m, role, now);
  if (!ids) return refuse({ kind: 'no-feature-named' });
  const unknown = ids.find((id) => !featureOf(m, id));
  if (unknown) return refuse({ kind: 'unknown-feature', id: unknown, known: idsOf(m.features) });
  const offer = { role, job: jobFor(role, subjectOf(m, featuresOf(m, ids))), features: ids };
  const obstacle = obstacleTo(m, offer, m.agents.leases);
  return obstacle ? refuse(obstacle) : { ok: true, offer };
}

const subjectOf = (m: Mission, features: Feature[]): Subject => ({
  needsPlan: !hasPlan(m) || goBackToPlanner(m),
  anyWaiting: features.some(isWaiting),
  anyFailed: features.some(isFailed),
  allSettled: features.every(isSettled),
  isWholeMission: !features.length && m.features.every(isSettled),
});

function onlyChoice(m: Mission, role: AgentRole, now: number): string[] | undefined {
  if (role === 'worker') {
    const ready = readyFeatures(m).filter((feature) => feature.spec.kind === 'work');
    return ready.length === 1 ? idsOf(ready) : undefined;
  }
  const step = nextStep(m, now);
  const offer = step.kind === 'dispatch' ? step.offers.find((each) => each.role === role) : undefined;
  return offer?.features ?? (role === 'adviser' ? [] : undefined);
}
