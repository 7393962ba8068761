import { ownChecks } from '../engine/checks/results.ts';
import { checkOf, type Feature, type Mission, union } from '../engine/mission/state/mission.ts';
import { listed } from '../engine/wording.ts';

/** Reasons to trust the evidence less, for these features. */
export function flagsOn(m: Mission, features: Feature[], outside: string[], maxPaths = 40): string[] {
  const ids = new Set(features.map(({ spec }) => spec.id));
  const commands = union(features.flatMap(ownChecks), m.plan?.checks ?? []);
  const neverFailed = commands.filter((command) => checkOf(m, command)?.everFailed === false);
  const unchecked = features.filter(
    (feature) => feature.spec.kind === 'work' && !feature.skipped && !ownChecks(feature).length,
  );
  return [
    neverFailed.length &&
      `Never seen failing (its tests may have come after the code): ${listed(neverFailed.map((command) => `\`${command}\``))}`,
    unchecked.length && `No check of its own: ${listed(unchecked.map(({ spec }) => spec.id))}`,
    outside.length && `Changed outside any accepted handoff: ${listed(outside, maxPaths)}`,
    m.madeByChecks.length && `Changed while checks ran: ${listed(m.madeByChecks, maxPaths)}`,
    ...m.flags
      .filter(({ feature }) => !feature || ids.has(feature))
      .map(({ feature, text }) => (feature ? `${feature}: ${text}` : text)),
  ].filter((line) => typeof line === 'string');
}
