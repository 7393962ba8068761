import type { CheckResult } from '../checks/check-result.ts';
import { commandsOf, failedOf, passes } from '../checks/check-result.ts';
import { wasAlwaysTooSlow } from '../checks/faults.ts';
import type { Judged } from '../checks/old-failures.ts';
import { judged, unanswered } from '../checks/old-failures.ts';
import { planChecks } from '../checks/plan.ts';
import type { Event } from '../journal/events.ts';
import { oldFailuresQuestion } from '../mission/conversation/questions.ts';
import { nextStep } from '../mission/schedule/next-step.ts';
import type { Mission } from '../mission/state/mission.ts';

/** A fresh run of the checks, and the tree that it vouches for. */
export type FinalRun = { tree: string; results: CheckResult[] };

/** All that a mission needs to complete: every feature settled, and a PASS and passing checks on the files as they are. */
export function isProven(m: Mission, finalRun: FinalRun | undefined, now: number): finalRun is FinalRun {
  if (!finalRun || nextStep(m, now).kind !== 'finish' || finalRun.tree !== m.workspace.passTree) return false;
  const results = finalRun.results.map((result) => judged(m, result));
  if (unanswered(m, results).length) return false;
  const passed = new Set(commandsOf(results.filter(passes)));
  return planChecks(m, { kind: 'completion' }).commands.every((command) => passed.has(command));
}

/** What a final run leaves for the person, since it is older than the mission and no agent's fault. */
export function forThePerson(m: Mission, results: Judged[]): Event[] {
  const failed = failedOf(results);
  if (!failed.every((result) => wasAlwaysTooSlow(m, result))) return [];
  if (failed.length)
    return [{ type: 'vetted', faults: failed.map(({ command }) => ({ command, kind: 'too-slow', detail: '' })) }];
  const names = unanswered(m, results);
  return names.length ? [{ type: 'asked', question: oldFailuresQuestion(names) }] : [];
}
