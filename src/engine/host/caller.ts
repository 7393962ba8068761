import type { Actor } from '../guard/context.ts';
import type { AgentRole } from '../mission/jobs.ts';
import { roleOfType } from './agent-type.ts';

/** `approved` are the commands of its brief that the person has approved. */
export type Holder = {
  id: string;
  role: AgentRole;
  agent?: string;
  actor: Actor;
  reminder: string;
  approved: string[];
};

/** The little that a tool call's guard needs to know, kept apart so that it costs the same on a mission of any size. */
export type Roster = { active: boolean; owner: string; holders: Holder[] };

export type Call = { session: string; agent?: string; agentType?: string };

export type Caller =
  | { kind: 'stranger' }
  /** A mission agent whose mission has ended or moved to another session. */
  | { kind: 'orphan' }
  | { kind: 'orchestrator' }
  | { kind: 'holder'; holder: Holder }
  /** Any other agent of the session. `unbound` means that a lease may yet turn out to be its own. */
  | { kind: 'other'; unbound: boolean };

export function callerOf({ active, owner, holders }: Roster, { session, agent, agentType }: Call): Caller {
  const role = roleOfType(agentType);
  // In a direct run each agent is a session of its own, and its lease names that session.
  const isMember =
    active && session !== '' && (session === owner || holders.some((holder) => holder.agent === session));
  if (!isMember) return { kind: role ? 'orphan' : 'stranger' };
  if (session === owner && !agent) return { kind: 'orchestrator' };
  const holder = holders.find((each) => each.agent === (agent ?? session));
  if (holder) return { kind: 'holder', holder };
  return { kind: 'other', unbound: holders.some((each) => !each.agent && each.role === role) };
}

export const actorOfCaller = (caller: Caller): Actor =>
  caller.kind === 'holder' ? caller.holder.actor : { role: caller.kind === 'orchestrator' ? 'orchestrator' : 'other' };
