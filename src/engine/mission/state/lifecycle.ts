import type { Driver, Event } from '../../journal/events.ts';
import type { AgentRole } from '../jobs.ts';
import type { Agents } from './agents.ts';

export type Phase = 'orchestrator' | 'worker' | 'validator' | 'complete';

/** Who runs the mission, and whether it still runs. */
export type Lifecycle = {
  driver: Driver;
  startedAt: number;
  resumedAt: number;
  /** A mission that was exited can be resumed. A completed one cannot. */
  end?: { kind: 'exited' | 'completed'; at: number };
  phases: { phase: Phase; at: number }[];
};

type WithLifecycle = { lifecycle: Lifecycle };

export const lifecycleFrom = (driver: Driver, at: number): Lifecycle => ({
  driver,
  startedAt: at,
  resumedAt: at,
  phases: [{ phase: 'orchestrator', at }],
});

export const isActive = ({ lifecycle }: WithLifecycle): boolean => !lifecycle.end;
export const isComplete = ({ lifecycle }: WithLifecycle): boolean => lifecycle.end?.kind === 'completed';
/** The session whose main thread is the orchestrator. */
export const ownerOf = ({ lifecycle }: WithLifecycle): string => lifecycle.driver.owner;
export const modeOf = ({ lifecycle }: WithLifecycle): Driver['mode'] => lifecycle.driver.mode;

export function phaseOf(m: WithLifecycle & { agents: Agents }): Phase {
  if (isComplete(m)) return 'complete';
  const isRunning = (role: AgentRole): boolean => m.agents.leases.some((lease) => lease.role === role);
  return isRunning('worker') ? 'worker' : isRunning('validator') ? 'validator' : 'orchestrator';
}

/** Unlike the other reducers, this reads the agents as they are after the event. */
export function evolveLifecycle(m: WithLifecycle & { agents: Agents }, event: Event, at: number): void {
  const { lifecycle } = m;
  if (event.type === 'resumed') {
    lifecycle.driver = { owner: event.owner, hostPid: event.hostPid, mode: event.mode };
    lifecycle.resumedAt = at;
    lifecycle.end = undefined;
  }
  if (event.type === 'exited') lifecycle.end = { kind: 'exited', at };
  if (event.type === 'finished') lifecycle.end = { kind: 'completed', at };
  const phase = phaseOf(m);
  if (lifecycle.phases.at(-1)?.phase !== phase) lifecycle.phases.push({ phase, at });
}
