import type { AgentRole } from '../../host/agent-type.ts';
import { clip, listed } from '../../wording.ts';
import { questionOn } from '../conversation/questions.ts';
import { type Feature, featureOf, idsOf, isSettled, type Mission } from '../state/mission.ts';
import { budgetText, spentBudgets } from './budgets.ts';
import { blockersOf, isWaiting, readyFeatures } from './graph.ts';
import { nextStep, type Offer } from './next-step.ts';
import { canRunBeside, runningFeatures } from './side-by-side.ts';
import { limitOn } from './usage-limit.ts';

export type Request = { role: AgentRole; features: string[]; model?: string };
export type Refusal = { rule: string; reason: string };
export type Admission = { ok: true; offer: Offer } | ({ ok: false } & Refusal);

const refuse = (rule: string, reason: string): Admission => ({ ok: false, rule, reason });

/** The ids on a prompt's `Feature:` line, as models write it: bold, quoted, in a list, or followed by a description. */
export function featuresNamed(prompt: string): string[] {
  const line = /^[ \t>*_`"'#-]*Features?[*_]*[ \t]*:(.*)$/im.exec(prompt)?.[1] ?? '';
  const ids = new Set<string>();
  for (const part of line.replace(/\([^()]*\)|[*`"']/g, ' ').split(/,| and /)) {
    const [id, prose] = part.trim().split(/\s+/, 2);
    if (id) ids.add(id.normalize().replace(/[.:;]$/, ''));
    if (prose) break;
  }
  return [...ids];
}

export const settingsRole = (role: AgentRole): keyof Mission['settings']['models'] =>
  role === 'adviser' ? 'orchestrator' : role;

export function castOf(m: Mission, role: AgentRole): { model: string; effort: string } {
  const key = settingsRole(role);
  return { model: m.settings.models[key], effort: m.settings.effort[key] };
}

export function admit(m: Mission, request: Request, now: number): Admission {
  const { role } = request;
  const { model } = castOf(m, role);
  const budget = spentBudgets(m, now).find(({ hard }) => hard);
  if (!m.active) return refuse('ended', 'The mission has ended.');
  if (m.questions.length) return refuse('paused', 'Only the person can answer the open question.');
  if (budget) return refuse('budget', `A budget is spent: ${budgetText(budget)}.`);
  if (limitOn(m, now)) return refuse('usage-limit', 'No agent can run before the usage limit resets.');
  if (request.model && ![model, request.model].includes('inherit') && request.model !== model)
    return refuse('model', `The ${role} runs on ${model}, not ${clip(request.model, 40)}. Leave \`model\` out.`);
  if (!m.plan && role !== 'adviser') return refuse('no-plan', 'There is no plan yet.');

  const ids = request.features.length ? request.features : onlyChoice(m, role, now);
  if (!ids) return refuse('feature', 'Put a line `Feature: <id>` in the prompt.');
  const unknown = ids.find((id) => !featureOf(m, id));
  if (unknown)
    return refuse('feature', `The plan has no feature "${clip(unknown, 60)}". It has ${listed(idsOf(m.features))}.`);
  const features = ids.flatMap((id) => featureOf(m, id) ?? []);
  if (role === 'adviser') return admitAdviser(m, features);
  const other = features.find(({ spec }) => spec.kind !== 'work');
  if (other) return refuse('feature', `${other.spec.id} is a ${other.spec.kind}, which the engine handles.`);
  const rival = m.leases.find((lease) => lease.role !== role && lease.role !== 'adviser');
  if (rival && m.settings.strictPhaseLock)
    return refuse('phase-lock', `A ${rival.role} is running, and workers and validators never run together.`);
  const taken = m.leases.find((lease) => lease.role !== 'adviser' && lease.features.some((id) => ids.includes(id)));
  if (taken) return refuse('leased', `A ${taken.role} already has ${listed(taken.features)}.`);
  return role === 'worker' ? admitWorker(m, features) : admitValidator(m, features);
}

function onlyChoice(m: Mission, role: AgentRole, now: number): string[] | undefined {
  if (role === 'worker') {
    const ready = readyFeatures(m).filter((feature) => feature.spec.kind === 'work');
    return ready.length === 1 ? idsOf(ready) : undefined;
  }
  const step = nextStep(m, now);
  const offer = step.kind === 'dispatch' ? step.offers.find((each) => each.role === role) : undefined;
  return offer?.features ?? (role === 'adviser' ? [] : undefined);
}

function admitWorker(m: Mission, [feature, ...more]: Feature[]): Admission {
  if (!feature || more.length) return refuse('feature', 'A worker takes one feature.');
  const { id } = feature.spec;
  if (!isWaiting(feature)) return refuse('not-ready', `${id} is ${feature.status}.`);
  const blockers = blockersOf(m, feature);
  if (blockers.length) return refuse('not-ready', `${id} waits for ${listed(blockers)}.`);
  if (questionOn(feature)) return refuse('not-ready', `${id} waits for the person.`);
  if (feature.look === 'debug')
    return refuse('stuck', `${id} keeps failing the same way, so an adviser looks at it first.`);
  const running = runningFeatures(m);
  if (running.length >= m.settings.maxParallel)
    return refuse('max-parallel', `${listed(idsOf(running))} fill maxParallel.`);
  const rival = running.find((other) => !canRunBeside(feature, other));
  if (rival) return refuse('overlap', `${id} cannot run beside ${rival.spec.id}: they may need the same files.`);
  return { ok: true, offer: { role: 'worker', job: 'build', features: [id] } };
}

function admitValidator(m: Mission, features: Feature[]): Admission {
  if (m.leases.some((lease) => lease.role === 'validator')) return refuse('leased', 'One validator runs at a time.');
  const unready = features.find((feature) => feature.status === 'skipped' || feature.deferred.length);
  if (unready)
    return refuse('not-ready', `${unready.spec.id} is ${unready.skipped ? 'skipped' : 'waiting for its checks'}.`);
  const waiting = features.filter(isWaiting);
  if (waiting.length && waiting.length < features.length)
    return refuse('not-ready', `No worker has handed off ${listed(idsOf(waiting))}. Leave that out.`);
  const job = waiting.length ? 'tests-first' : features.every(isSettled) ? 'revalidate' : 'judge';
  return { ok: true, offer: { role: 'validator', job, features: idsOf(features) } };
}

function admitAdviser(m: Mission, features: Feature[]): Admission {
  if (m.leases.some((lease) => lease.role === 'adviser')) return refuse('leased', 'One adviser runs at a time.');
  return { ok: true, offer: { role: 'adviser', job: topicFor(m, features), features: idsOf(features) } };
}

function topicFor(m: Mission, features: Feature[]): Offer['job'] {
  if (!m.plan) return 'plan';
  if (features.some((feature) => feature.status === 'failed')) return 'debug';
  if (features.some(isWaiting)) return 'design';
  return !features.length && m.features.every(isSettled) ? 'summarise' : 'review';
}
