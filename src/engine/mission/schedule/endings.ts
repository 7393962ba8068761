import type { Event } from '../../journal/events.ts';
import type { Lease, Mission } from '../state/mission.ts';

/** Ends leases whose agents will never reach the handoff gate. Their features can be dispatched again. */
export const cutShort = (leases: Lease[], how: string): Event[] =>
  leases.map(({ id }) => ({ type: 'released', lease: id, how }));

export const exit = (m: Mission): Event[] =>
  m.active ? [...cutShort(m.leases, 'mission exited'), { type: 'exited' }] : [];
