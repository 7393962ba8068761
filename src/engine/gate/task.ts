import type { CheckResult } from '../checks/check-result.ts';
import { failedOf } from '../checks/check-result.ts';
import { failureText } from '../checks/wording.ts';
import type { Consultation, GateFacts } from '../jev/receipt.ts';
import { outcomeOf, ruleOn } from '../jev/ruling.ts';
import type { Event } from '../journal/events.ts';
import type { Feature } from '../mission/state/feature.ts';
import { idsOf } from '../mission/state/feature.ts';
import type { Mission } from '../mission/state/mission.ts';
import { lines } from '../wording.ts';
import { doubtText } from './refusals.ts';

/** An entry in the host's own task list. Ticking it off completes nothing in the mission. */
export type Task = { id: string; text: string };

export function featuresIn(m: Mission, task: Task): Feature[] {
  const words = new Set(task.text.match(/[\p{L}\p{N}_]+(?:[./-][\p{L}\p{N}_]+)*/gu));
  return m.features.filter(({ spec }) => spec.kind === 'work' && words.has(spec.id));
}

export function decideTask(
  m: Mission,
  task: Task,
  results: CheckResult[],
  consultation: Consultation,
): { events: Event[]; refusal?: string } {
  const features = featuresIn(m, task);
  const failed = failedOf(results);
  const refused = m.gates.refusedTasks.includes(task.id);
  const facts: GateFacts = {
    fault: failed.length ? 'checks-failing' : undefined,
    success: true,
    failure: false,
    repeat: false,
    streak: 0,
    refusalsLeft: refused ? 0 : 1,
    jevSpent: refused,
    escalations: [],
  };
  const ruling = ruleOn(facts, consultation.jev, consultation.policy);
  const judged: Event = {
    type: 'judged',
    receipt: { gate: 'task', features: idsOf(features), facts, ...consultation, ...outcomeOf(ruling) },
  };
  if (ruling.action !== 'refuse') return { events: [judged] };
  const refusal = lines(
    failureText(failed),
    ruling.doubts.map((doubt) => doubtText(doubt, features, task.text)),
    'Finish the task before you mark it completed.',
  );
  return { events: [judged, { type: 'task-refused', task: task.id }], refusal };
}
