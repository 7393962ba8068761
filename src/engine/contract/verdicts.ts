import type { Mission } from '../mission/state/mission.ts';
import type { Gap } from '../proof/gap.ts';
import type { Requirement, Statement } from './schemas.ts';

/** A statement, the features that deliver it, and the last validator's answer once there is one. */
export type Verdict = Statement & { features: string[]; answer?: Requirement };

export const verdictsOf = (_m: Mission): Verdict[] => [];

export const unverifiedStatements = (_m: Mission): Gap[] => [];
