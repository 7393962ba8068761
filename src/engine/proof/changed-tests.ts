import type { Mission } from '../mission/state/mission.ts';
import type { ChangedTest } from './yardstick/reasons.ts';

export const changedTestsIn = (m: Mission): ChangedTest[] => m.baseline.changedTests;
