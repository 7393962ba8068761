import { mayOverlap } from '../../ecosystems/globs.ts';
import type { Lease } from '../state/agents.ts';
import type { Feature } from '../state/feature.ts';
import { featuresOf } from '../state/feature.ts';
import type { Mission } from '../state/mission.ts';

export const featuresBuiltBy = (m: Mission, running: Pick<Lease, 'role' | 'features'>[]): Feature[] =>
  running.flatMap(({ role, features }) => (role === 'worker' ? featuresOf(m, features) : []));

export function canRunBeside(a: Feature, b: Feature): boolean {
  if (a.alone || b.alone || !a.spec.files?.length || !b.spec.files?.length) return false;
  return !mayOverlap(a.spec.files, b.spec.files);
}
