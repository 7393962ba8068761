import type { Event } from '../../journal/events.ts';
import { modeOf } from '../state/lifecycle.ts';
import type { Mission } from '../state/mission.ts';

/** What one conversation has used since the module last said. The main thread has no `agent`. */
export type Metered = { agent?: string; model?: string; requests: number; tokens: number; costUsd: number };

/** An agent that is not the mission's works for the orchestrator. */
export function usedBy(m: Mission, { agent, model, ...used }: Metered): Event[] {
  const run = agent ? m.agents.runs.findLast((each) => each.agent === agent) : undefined;
  // `mission run` counts tokens and the whole cost itself, and lacks only each agent's part of that.
  if (modeOf(m) !== 'interactive')
    return run && modeOf(m) === 'supervised' ? [{ type: 'cost-shared', lease: run.id, costUsd: used.costUsd }] : [];
  if (!run) return [{ type: 'used', usage: { ...used, model: agent ? undefined : model } }];
  const totals = { tokens: (run.tokens ?? 0) + used.tokens, requests: (run.requests ?? 0) + used.requests };
  return [{ type: 'used', lease: run.id, usage: { ...used, ...totals, model } }];
}
