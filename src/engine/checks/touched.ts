import { inFiles } from '../ecosystems/globs.ts';
import type { Lease } from '../mission/state/agents.ts';
import type { Feature } from '../mission/state/feature.ts';
import { featuresOf, ownChecks } from '../mission/state/feature.ts';
import type { Mission } from '../mission/state/mission.ts';

/** The features that have one of these paths: their agents changed it, or their check or their `files` name it. */
export function touchedFeatures(m: Mission, lease: Lease, paths: string[]): Feature[] {
  const changed = new Set(paths);
  const tested = new Set(
    m.findings.reports.flatMap(({ features, changes }) =>
      changes.some(({ path }) => changed.has(path)) ? features : [],
    ),
  );
  // A glob that every feature claims, such as `src/**`, does not say whose a file is.
  const shared = new Set(featuresOf(m, lease.features).flatMap(({ spec }) => spec.files ?? []));
  return m.features.filter((feature) => {
    const claimed = feature.spec.files?.filter((glob) => !shared.has(glob)) ?? [];
    const named = ownChecks(feature).flatMap((command) => command.split(/[\s'"=;&|()]+(?:\.\/)?|::/));
    return (
      tested.has(feature.spec.id) ||
      [...feature.files, ...named].some((path) => changed.has(path)) ||
      paths.some((path) => inFiles(path, claimed))
    );
  });
}
