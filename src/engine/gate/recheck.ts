import type { CheckResult } from '../evidence/check-result.ts';
import { commandsOf, failedOf, failureText, ownChecks } from '../mission/checks.ts';
import type { Event } from '../mission/events.ts';
import type { Feature, Mission } from '../mission/mission.ts';
import { onlyLoopFails } from './worker.ts';

/**
 * Judges the checks that failed beside other workers, now that all have returned. A shared check counts against a feature
 * only when no feature's own check explains it, and then against the first that saw it fail.
 */
export function recheck(m: Mission, results: CheckResult[]): Event[] {
  const known = new Set(commandsOf(results));
  const features = m.features.filter(
    ({ status, deferred }) =>
      status === 'implemented' && deferred.length && deferred.every((command) => known.has(command)),
  );
  const failed = failedOf(results);
  const failing = (feature: Feature): CheckResult[] =>
    failed.filter(({ command }) => feature.deferred.includes(command));
  const guilty = features.filter((feature) =>
    failing(feature).some(({ command }) => ownChecks(feature).includes(command)),
  );
  const blamed = guilty.length ? guilty : features.filter((feature) => failing(feature).length).slice(0, 1);
  return features.map((feature): Event => {
    const { id } = feature.spec;
    const its = failing(feature);
    if (!blamed.includes(feature)) return { type: 'implemented', feature: id, owed: [], deferred: [] };
    if (onlyLoopFails(feature, its)) return { type: 'iterated', feature: id, reason: failureText(its) };
    return {
      type: 'failed',
      feature: id,
      reason: `With every worker back, ${failureText(its)}`,
      owed: commandsOf(its),
      alone: true,
    };
  });
}
