import type { DispatchRefusal } from '../engine/mission/schedule/admit.ts';
import { budgetText } from '../engine/mission/schedule/budgets.ts';
import { isSkipped, statusOf } from '../engine/mission/state/feature.ts';
import { clip, listed } from '../engine/wording.ts';

/** The rule's name, which the orchestrator sees, and what it should do about it. */
export function refusalOf(refusal: DispatchRefusal): [rule: string, reason: string] {
  const id = 'feature' in refusal ? refusal.feature.spec.id : '';
  switch (refusal.kind) {
    case 'ended':
      return ['ended', 'The mission has ended.'];
    case 'open-question':
      return ['paused', 'Only the person can answer the open question.'];
    case 'budget':
      return ['budget', `A budget is spent: ${budgetText(refusal.budget)}.`];
    case 'usage-limit':
      return ['usage-limit', 'No agent can run before the usage limit resets.'];
    case 'wrong-model':
      return [
        'model',
        `The ${refusal.role} runs on ${refusal.model}, not ${clip(refusal.asked, 40)}. Leave \`model\` out.`,
      ];
    case 'engine-waits':
      return ['paused', 'The engine waits for the person or the orchestrator.'];
    case 'no-plan':
      return ['no-plan', 'There is no plan yet.'];
    case 'no-feature-named':
      return ['feature', 'Put a line `Feature: <id>` in the prompt.'];
    case 'unknown-feature':
      return ['feature', `The plan has no feature "${clip(refusal.id, 60)}". It has ${listed(refusal.known)}.`];
    case 'not-work':
      return ['feature', `${id} is a ${refusal.feature.spec.kind}, which the engine handles.`];
    case 'not-one-feature':
      return ['feature', 'A worker takes one feature.'];
    case 'phase-lock':
      return ['phase-lock', `A ${refusal.running} is running, and workers and validators never run together.`];
    case 'checks-unsettled':
      return ['phase-lock', 'Checks failed beside the running workers. Validate when they have returned.'];
    case 'taken':
      return ['leased', `A ${refusal.by.role} already has ${listed(refusal.by.features)}.`];
    case 'one-at-a-time':
      return ['leased', `One ${refusal.role} runs at a time.`];
    case 'not-waiting':
      return ['not-ready', `${id} is ${statusOf(refusal.feature)}.`];
    case 'waits-for-features':
      return ['not-ready', `${id} waits for ${listed(refusal.blockers)}.`];
    case 'waits-for-person':
      return ['not-ready', `${id} waits for the person.`];
    case 'not-for-validator':
      return ['not-ready', `${id} is ${isSkipped(refusal.feature) ? 'skipped' : 'waiting for its checks'}.`];
    case 'not-handed-off':
      return ['not-ready', `No worker has handed off ${listed(refusal.features)}. Leave that out.`];
    case 'needs-diagnosis':
      return ['stuck', `${id} keeps failing the same way, so an adviser looks at it first.`];
    case 'max-parallel':
      return ['max-parallel', `${listed(refusal.running)} fill maxParallel.`];
    case 'overlap':
      return ['overlap', `${id} cannot run beside ${refusal.with.spec.id}: they may need the same files.`];
    case 'unusable-check':
      return ['check', 'The plan has a check that no agent could make pass.'];
    case 'reopened':
      return ['reopened', 'A finished feature’s check fails now, so it needs a worker first.'];
  }
}
