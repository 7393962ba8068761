import { mayOverlap } from '../../guard/areas.ts';
import { type Feature, featuresOf, type Mission } from '../state/mission.ts';

export const runningFeatures = (m: Mission): Feature[] =>
  m.leases.flatMap((lease) => (lease.role === 'worker' ? featuresOf(m, lease.features) : []));

export function canRunBeside(a: Feature, b: Feature): boolean {
  if (a.alone || b.alone || !a.spec.files?.length || !b.spec.files?.length) return false;
  return !mayOverlap(a.spec.files, b.spec.files);
}
