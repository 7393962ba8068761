import type { Feature } from '../engine/mission/state/feature.ts';
import { isLeftOut } from '../engine/mission/state/feature.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import { listed } from '../engine/wording.ts';
import { gapText } from './unproven.ts';

/** What a validator of these features should look into. `outside` are the paths that no agent changed. */
export function flagsOn(m: Mission, features: Feature[], outside: string[]): string[] {
  const ids = new Set(features.map(({ spec }) => spec.id));
  return [
    ...(outside.length ? [`Changed outside any accepted handoff: ${listed(outside, 40)}`] : []),
    ...m.features
      .filter(isLeftOut)
      .map(({ spec }) => `The person left ${spec.id} out, so tests that cover only it should go.`),
    ...m.gaps.filter(({ feature }) => !feature || ids.has(feature)).map(gapText),
  ];
}
