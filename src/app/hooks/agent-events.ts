import type { Task } from '../../engine/gate/task.ts';
import { roleOfType } from '../../engine/host/agent-type.ts';
import { killsStalledAgents } from '../../engine/host/timers.ts';
import type { Project } from '../../io/project.ts';
import type { LastMessage } from '../jev/consult.ts';
import type { Ports } from '../ports.ts';
import type { Reply } from '../reply.ts';
import { identify, identifyMember } from '../session/identity.ts';
import type { HookCall } from './hook-call.ts';

/** Loaded only here, since the hook that runs on every tool call also takes SubagentStart. */
const loadPorts = async (project: Project): Promise<Ports> => (await import('../real-ports.ts')).portsOf(project);

/** A mission agent has its brief in its prompt. Any other is told why its writes would be refused. */
export async function onAgentStart(call: HookCall): Promise<Reply | undefined> {
  if (roleOfType(call.agentType)) return undefined;
  const identity = await identify(call);
  return identity?.caller.kind === 'other'
    ? { context: '[MISSION] A mission is running: you may read and run tests, but not change the project.' }
    : undefined;
}

export async function onAgentStop(call: HookCall, last: LastMessage): Promise<Reply | undefined> {
  const identity = roleOfType(call.agentType) && call.agent ? await identify(call) : undefined;
  if (identity?.caller.kind !== 'holder') return undefined;
  const { id, agent = '' } = identity.caller.holder;
  return killsStalledAgents(call.env)
    ? (await import('./slow-gate.ts')).judgeApart(identity.project, id, agent, last)
    : (await import('../gates/handoff.ts')).judgeAgent(await loadPorts(identity.project), id, last);
}

export async function onTaskCompleted(call: HookCall, task: Task): Promise<Reply | undefined> {
  const identity = await identifyMember(call);
  if (!identity) return undefined;
  return (await import('../gates/task.ts')).judgeTask(await loadPorts(identity.project), task, call.transcript);
}
