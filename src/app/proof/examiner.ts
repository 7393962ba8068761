import type { Judged } from '../../engine/checks/old-failures.ts';
import type { AgentReply } from '../../engine/gate/handoff.ts';
import type { Lease } from '../../engine/mission/state/agents.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import type { Examination } from '../../engine/proof/examination.ts';
import type { Change } from '../../engine/workspace/change.ts';
import type { Ports } from '../ports.ts';

/** The files, and the results of the checks that have just run on them. */
export type Work = { m: Mission; tree: string; results: Judged[] };

/** A worker's handoff or a validator's PASS that would be accepted. `own` is what that agent changed. */
export type AtGate = Work & { lease: Lease; reply: AgentReply; own: Change[]; transcript?: string };

/** Runs under the lock for checks. */
export type Examiner<At> = (ports: Ports, at: At) => Promise<Examination[]>;
