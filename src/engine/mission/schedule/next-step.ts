import type { Grant, Question } from '../../journal/events.ts';
import { budgetQuestion, questionOn } from '../conversation/questions.ts';
import { type Feature, idsOf, isSettled, type Mission, writersOf } from '../state/mission.ts';
import { spentBudgets } from './budgets.ts';
import { readyFeatures } from './graph.ts';
import { canRunBeside, runningFeatures } from './side-by-side.ts';
import { limitOn, type UsageLimit } from './usage-limit.ts';

export const MAX_FEATURES_PER_VALIDATOR = 8;

export type Offer = Pick<Grant, 'role' | 'job' | 'features'>;

export type Step =
  | { kind: 'ended' }
  /** For the agents or, with `limit`, for its reset. */
  | { kind: 'wait'; limit?: UsageLimit }
  | { kind: 'ask'; question: Question }
  | { kind: 'plan' }
  | { kind: 'replan'; feature: string }
  | { kind: 'recheck'; features: string[] }
  | { kind: 'decide'; feature: string }
  | { kind: 'dispatch'; offers: Offer[] }
  | { kind: 'finish' };

/** The one answer to "what now?". `recheck` and `decide` are the engine's own to carry out. */
export function nextStep(m: Mission, now: number): Step {
  if (!m.active) return { kind: 'ended' };
  const [question] = m.questions;
  const step: Step = question ? { kind: 'ask', question } : withinBudget(m, now, nextWork(m));
  const needsQuiet = step.kind === 'ask' || step.kind === 'finish' || step.kind === 'plan';
  return needsQuiet && m.leases.length ? { kind: 'wait' } : step;
}

export function waitsForLimit(m: Mission, now: number): boolean {
  const step = nextStep(m, now);
  return step.kind === 'wait' && step.limit !== undefined;
}

function withinBudget(m: Mission, now: number, step: Step): Step {
  const spends = step.kind === 'dispatch' || step.kind === 'plan' || step.kind === 'replan';
  const budget = spends ? spentBudgets(m, now).find(({ hard }) => hard) : undefined;
  if (budget) return { kind: 'ask', question: budgetQuestion(budget) };
  const limit = limitOn(m, now);
  return limit && (spends || step.kind === 'wait') ? { kind: 'wait', limit } : step;
}

function nextWork(m: Mission): Step {
  if (!m.plan)
    return m.mode === 'direct' && !m.leases.length
      ? { kind: 'dispatch', offers: [{ role: 'adviser', job: 'plan', features: [] }] }
      : { kind: 'plan' };
  const quiet = !writersOf(m).length;
  const implemented = m.features.filter((feature) => feature.status === 'implemented');
  const deferred = implemented.filter((feature) => feature.deferred.length);
  if (quiet && deferred.length) return { kind: 'recheck', features: idsOf(deferred) };
  if (quiet && implemented.length) return validate('judge', implemented);

  const busy = new Set(m.leases.flatMap((lease) => lease.features));
  const ready = readyFeatures(m).filter((feature) => !busy.has(feature.spec.id));
  const free = ready.filter((feature) => !questionOn(feature));
  const decision = free.find((feature) => feature.spec.kind === 'decision');
  if (quiet && decision) return { kind: 'decide', feature: decision.spec.id };
  const work = free
    .filter((feature) => feature.spec.kind === 'work')
    .sort((a, b) => Number(b.spec.id === m.focus) - Number(a.spec.id === m.focus));
  const toReplan = work.find((feature) => feature.look === 'replan' && m.mode !== 'direct');
  if (quiet && toReplan) return { kind: 'replan', feature: toReplan.spec.id };
  const untested = work.filter((feature) => feature.testsAsked);
  if (quiet && untested.length) return validate('tests-first', untested);
  const offers = offersFor(
    m,
    work.filter((feature) => !feature.testsAsked),
  );
  if (offers.length) return { kind: 'dispatch', offers };
  if (m.leases.length) return { kind: 'wait' };

  const [question] = ready.flatMap((feature) => questionOn(feature) ?? []);
  if (question) return { kind: 'ask', question };
  const open = m.features.find((feature) => !isSettled(feature));
  if (open)
    return {
      kind: 'ask',
      question: {
        kind: 'stuck',
        feature: open.spec.id,
        text: `${open.spec.id} cannot start. Mend the plan, or say "skip".`,
      },
    };
  return m.passTree === m.tree ? { kind: 'finish' } : validate('revalidate', mostAffected(m));
}

function validate(job: Offer['job'], features: Feature[]): Step {
  return {
    kind: 'dispatch',
    offers: [{ role: 'validator', job, features: idsOf(features.slice(0, MAX_FEATURES_PER_VALIDATOR)) }],
  };
}

function offersFor(m: Mission, work: Feature[]): Offer[] {
  const toDebug = work.find((feature) => feature.look === 'debug');
  if (toDebug && !m.leases.some((lease) => lease.role === 'adviser'))
    return [{ role: 'adviser', job: 'debug', features: [toDebug.spec.id] }];
  if (m.leases.some((lease) => lease.role === 'validator')) return [];
  const running = runningFeatures(m);
  const offers: Offer[] = [];
  for (const feature of work) {
    if (running.length >= m.settings.maxParallel) break;
    if (feature.look === 'debug' || !running.every((other) => canRunBeside(feature, other))) continue;
    running.push(feature);
    offers.push({ role: 'worker', job: 'build', features: [feature.spec.id] });
  }
  return offers;
}

export const completedWork = (features: Feature[]): Feature[] =>
  features
    .filter((feature) => feature.status === 'completed' && feature.spec.kind === 'work')
    .sort((a, b) => (a.completedAt ?? 0) - (b.completedAt ?? 0));

/** The finished features whose files changed since the last PASS, or else the one finished last. */
function mostAffected(m: Mission): Feature[] {
  const unseen = new Set(m.unseen);
  const completed = completedWork(m.features);
  const touched = completed.filter((feature) => feature.files.some((path) => unseen.has(path)));
  return touched.length ? touched : completed.slice(-1);
}
