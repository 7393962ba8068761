import { passes } from '../checks/check-result.ts';
import { planChecks } from '../checks/plan.ts';
import type { Event } from '../journal/events.ts';
import { onlyWritesTests } from '../mission/jobs.ts';
import { cutShort } from '../mission/schedule/endings.ts';
import type { Lease } from '../mission/state/agents.ts';
import { latestCheck } from '../mission/state/checks.ts';
import type { Mission } from '../mission/state/mission.ts';

/** Ends the lease of an agent that was gone before it could be sent back. The next worker is given the reason. */
export function undelivered(m: Mission, lease: Lease | undefined, reason: string): Event[] {
  if (!lease) return [];
  const failing = planChecks(m, { kind: 'handoff', lease, changed: [] }).commands.filter((command) => {
    const known = latestCheck(m, command);
    return known && !passes(known.result);
  });
  const atFault = lease.role === 'worker' || (!onlyWritesTests(lease.job) && failing.length > 0);
  // A check that this worker broke stays on its feature's account, or the next worker would not be held to it.
  const extraChecks = failing.filter((command) => lease.passing.includes(command));
  return [
    ...(atFault ? lease.features : []).map((feature): Event => ({ type: 'failed', feature, reason, extraChecks })),
    ...cutShort([lease], 'refused-too-late'),
  ];
}
