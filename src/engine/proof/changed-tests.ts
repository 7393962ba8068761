import type { Mission } from '../mission/state/mission.ts';

/** A test from before the mission that was changed, with a validator's reason. */
export type ChangedTest = { file: string; feature?: string; why: string };

export const changedTestsIn = (_m: Mission): ChangedTest[] => [];
