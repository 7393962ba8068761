import { onlyLoopFails } from '../gate/worker.ts';
import type { Event } from '../journal/events.ts';
import type { Run } from '../mission/state/agents.ts';
import type { Feature } from '../mission/state/feature.ts';
import { deferredChecks, isWaiting, ownChecks } from '../mission/state/feature.ts';
import type { Mission } from '../mission/state/mission.ts';
import { lines } from '../wording.ts';
import type { CheckResult } from './check-result.ts';
import { commandsOf, failedOf } from './check-result.ts';
import { failureText } from './wording.ts';

/** A worker that ran beside these and did not finish, so its files may be half written. */
function unfinishedSibling(m: Mission, features: Feature[]): Feature | undefined {
  const lastRun = ({ spec }: Feature): Run | undefined =>
    m.agents.runs.findLast((run) => run.role === 'worker' && run.features.includes(spec.id));
  const since = Math.min(...features.map((feature) => lastRun(feature)?.from ?? Infinity));
  return m.features.find((other) => isWaiting(other) && other.attempts > 0 && (lastRun(other)?.to ?? 0) >= since);
}

/**
 * Judges the checks that failed beside other workers, now that all have returned. A shared check that no feature's own
 * check explains counts against a sibling that did not finish, or else against the plan's first feature that saw it fail.
 */
export function recheck(m: Mission, results: CheckResult[]): Event[] {
  const known = new Set(commandsOf(results));
  const features = m.features.filter(
    ({ state }) => state.kind === 'deferred' && state.checks.every((command) => known.has(command)),
  );
  const failed = failedOf(results);
  const failing = (feature: Feature): CheckResult[] =>
    failed.filter(({ command }) => deferredChecks(feature).includes(command));
  const guilty = features.filter((feature) =>
    failing(feature).some(({ command }) => ownChecks(feature).includes(command)),
  );
  const sibling = failed.length && !guilty.length ? unfinishedSibling(m, features) : undefined;
  const blamed = guilty.length || sibling ? guilty : features.filter((feature) => failing(feature).length).slice(0, 1);
  const events = features.map((feature): Event => {
    const { id } = feature.spec;
    const its = failing(feature);
    if (!blamed.includes(feature)) return { type: 'implemented', feature: id, extraChecks: [], deferred: [] };
    if (onlyLoopFails(feature, its)) return { type: 'iterated', feature: id, reason: failureText(its) };
    return {
      type: 'failed',
      feature: id,
      reason: `With every worker back, ${failureText(its)}`,
      extraChecks: commandsOf(its),
      alone: true,
    };
  });
  if (!sibling) return events;
  const reason = lines(sibling.setback?.text, `With its files as they were left, ${failureText(failed)}`);
  return [
    ...events,
    { type: 'reopened', feature: sibling.spec.id, cause: 'unfinished', reason, extraChecks: commandsOf(failed) },
  ];
}
