import { latestCheck } from '../engine/mission/state/checks.ts';
import type { Feature } from '../engine/mission/state/feature.ts';
import { isSkipped, ownChecks } from '../engine/mission/state/feature.ts';
import { type Mission, wideChecks } from '../engine/mission/state/mission.ts';
import { union } from '../engine/union.ts';
import { listed } from '../engine/wording.ts';

/** Reasons to trust the evidence less, for these features. */
export function flagsOn(m: Mission, features: Feature[], outside: string[], maxPaths = 40): string[] {
  const ids = new Set(features.map(({ spec }) => spec.id));
  const commands = union(features.flatMap(ownChecks), wideChecks(m));
  const neverFailed = commands.filter((command) => latestCheck(m, command)?.everFailed === false);
  const unchecked = features.filter(
    (feature) => feature.spec.kind === 'work' && !isSkipped(feature) && !ownChecks(feature).length,
  );
  return [
    neverFailed.length &&
      `Never seen failing (its tests may have come after the code): ${listed(neverFailed.map((command) => `\`${command}\``))}`,
    unchecked.length && `No check of its own: ${listed(unchecked.map(({ spec }) => spec.id))}`,
    outside.length && `Changed outside any accepted handoff: ${listed(outside, maxPaths)}`,
    m.workspace.madeByChecks.length && `Changed while checks ran: ${listed(m.workspace.madeByChecks, maxPaths)}`,
    ...m.findings.flags
      .filter(({ feature }) => !feature || ids.has(feature))
      .map(({ feature, text }) => (feature ? `${feature}: ${text}` : text)),
  ].filter((line) => typeof line === 'string');
}
