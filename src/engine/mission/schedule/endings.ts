import type { Event } from '../../journal/events.ts';
import type { Interruption } from '../../journal/run-outcome.ts';
import type { Lease } from '../state/agents.ts';
import { isActive } from '../state/lifecycle.ts';
import type { Mission } from '../state/mission.ts';

/** Ends leases whose agents will never reach the handoff gate. Their features can be dispatched again. */
export const cutShort = (leases: Lease[], kind: Interruption): Event[] =>
  leases.map(({ id }) => ({ type: 'released', lease: id, outcome: { kind } }));

export const exit = (m: Mission): Event[] =>
  isActive(m) ? [...cutShort(m.agents.leases, 'mission-exited'), { type: 'exited' }] : [];
