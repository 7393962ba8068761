import type { Task } from '../engine/gate/task.ts';
import { roleOfType } from '../engine/mission/agent-type.ts';
import { killsStalledAgents } from '../engine/run/host-timers.ts';
import type { Ending } from './handoff-gate.ts';
import type { HookCall } from './hook-call.ts';
import type { Reply } from './reply.ts';
import { seatOf } from './seat.ts';

/** A mission agent has its brief in its prompt. Any other is told why its writes would be refused. */
export async function onAgentStart(call: HookCall): Promise<Reply | undefined> {
  if (roleOfType(call.agentType)) return undefined;
  const seat = await seatOf(call);
  return seat?.caller.kind === 'other'
    ? { context: '[MISSION] A mission is running: you may read and run tests, but not change the project.' }
    : undefined;
}

export async function onAgentStop(call: HookCall, ending: Ending): Promise<Reply | undefined> {
  const seat = roleOfType(call.agentType) && call.agent ? await seatOf(call) : undefined;
  if (seat?.caller.kind !== 'holder') return undefined;
  const { id, agent = '' } = seat.caller.holder;
  return killsStalledAgents(call.env)
    ? (await import('./slow-gate.ts')).judgeApart(seat.site, id, agent, ending)
    : (await import('./handoff-gate.ts')).judgeAgent(seat.site, id, ending);
}

export async function onTaskCompleted(call: HookCall, task: Task): Promise<Reply | undefined> {
  const seat = await seatOf(call);
  if (!seat || seat.watch.damage || seat.caller.kind === 'stranger' || seat.caller.kind === 'orphan') return undefined;
  return (await import('./task-gate.ts')).judgeTask(seat.site, task, call.transcript);
}
