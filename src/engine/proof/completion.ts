import type { CheckResult } from '../checks/check-result.ts';
import { planChecks } from '../checks/plan.ts';
import { nextStep } from '../mission/schedule/next-step.ts';
import type { Mission } from '../mission/state/mission.ts';

/** A fresh run of the checks, and the tree that it vouches for. */
export type FinalRun = { tree: string; results: CheckResult[] };

/** All that a mission needs to complete: every feature settled, and a PASS and passing checks on the files as they are. */
export function isProven(m: Mission, finalRun: FinalRun | undefined, now: number): finalRun is FinalRun {
  if (!finalRun || nextStep(m, now).kind !== 'finish' || finalRun.tree !== m.workspace.passTree) return false;
  const passed = new Set(finalRun.results.flatMap(({ command, outcome }) => (outcome === 'pass' ? [command] : [])));
  return planChecks(m, { kind: 'completion' }).commands.every((command) => passed.has(command));
}
