import type { Event } from '../../journal/events.ts';
import type { Agents } from './agents.ts';
import { leaseOf } from './agents.ts';

/** Who starts the agents in the orchestrator's session. */
export type Dispatching = {
  /** Mission's module runs in the session, and can start agents. */
  mods: boolean;
  /** Why the host refused the engine an agent. The orchestrator then dispatches one itself. */
  refusal?: string;
  /** The result of one of the orchestrator's own agents will start its next turn. */
  resultDue?: true;
  /** The engine's runs that have ended since the orchestrator was last given an account. */
  untold: string[];
};

export const noDispatching = (): Dispatching => ({ mods: false, untold: [] });

export function evolveDispatching(m: { dispatching: Dispatching; agents: Agents }, event: Event): void {
  const { dispatching } = m;
  switch (event.type) {
    case 'mods-found':
      dispatching.mods = event.on;
      return;
    case 'start-refused':
      dispatching.refusal = event.reason;
      return;
    case 'leased':
      dispatching.refusal = undefined;
      return;
    case 'resumed':
      dispatching.refusal = dispatching.resultDue = undefined;
      return;
    case 'result-due':
      dispatching.resultDue = true;
      return;
    case 'turn-ended':
      dispatching.resultDue = undefined;
      return;
    case 'released':
      if (leaseOf(m, event.lease)?.byEngine) dispatching.untold.push(event.lease);
      return;
    case 'told':
      dispatching.untold = [];
      return;
  }
}
