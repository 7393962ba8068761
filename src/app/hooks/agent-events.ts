import type { Task } from '../../engine/gate/task.ts';
import { roleOfType } from '../../engine/host/agent-type.ts';
import { killsStalledAgents } from '../../engine/host/timers.ts';
import type { LastMessage } from '../gates/handoff.ts';
import { identify } from '../session/identity.ts';
import type { HookCall } from './hook-call.ts';
import type { Reply } from './reply.ts';

/** A mission agent has its brief in its prompt. Any other is told why its writes would be refused. */
export async function onAgentStart(call: HookCall): Promise<Reply | undefined> {
  if (roleOfType(call.agentType)) return undefined;
  const identity = await identify(call);
  return identity?.caller.kind === 'other'
    ? { context: '[MISSION] A mission is running: you may read and run tests, but not change the project.' }
    : undefined;
}

export async function onAgentStop(call: HookCall, ending: LastMessage): Promise<Reply | undefined> {
  const identity = roleOfType(call.agentType) && call.agent ? await identify(call) : undefined;
  if (identity?.caller.kind !== 'holder') return undefined;
  const { id, agent = '' } = identity.caller.holder;
  return killsStalledAgents(call.env)
    ? (await import('./slow-gate.ts')).judgeApart(identity.project, id, agent, ending)
    : (await import('../gates/handoff.ts')).judgeAgent(identity.project, id, ending);
}

export async function onTaskCompleted(call: HookCall, task: Task): Promise<Reply | undefined> {
  const identity = await identify(call);
  if (
    !identity ||
    identity.guardState.damage ||
    identity.caller.kind === 'stranger' ||
    identity.caller.kind === 'orphan'
  )
    return undefined;
  return (await import('../gates/task.ts')).judgeTask(identity.project, task, call.transcript);
}
