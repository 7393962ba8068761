import { requiredChecks } from '../checks/results.ts';
import type { Event } from '../journal/events.ts';
import { cutShort } from '../mission/schedule/endings.ts';
import { checkOf, type Lease, type Mission } from '../mission/state/mission.ts';

/** Ends the lease of an agent that was gone before it could be sent back. The next worker is given the reason. */
export function undelivered(m: Mission, lease: Lease | undefined, reason: string): Event[] {
  if (!lease) return [];
  const failing = requiredChecks(m, lease).filter((command) => {
    const outcome = checkOf(m, command)?.result.outcome;
    return outcome && outcome !== 'pass';
  });
  const atFault = lease.role === 'worker' || (lease.job !== 'tests-first' && failing.length > 0);
  // A check that this worker broke stays on its feature's account, or the next worker would not be held to it.
  const owed = failing.filter((command) => lease.passing.includes(command));
  return [
    ...(atFault ? lease.features : []).map((feature): Event => ({ type: 'failed', feature, reason, owed })),
    ...cutShort([lease], 'was refused after Claude Code had ended it'),
  ];
}
