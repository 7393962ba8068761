import type { Event } from '../../engine/journal/events.ts';
import { branchQuestion } from '../../engine/mission/conversation/questions.ts';
import { isActive } from '../../engine/mission/state/lifecycle.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { update } from '../mission/transact.ts';
import type { Ports } from '../ports.ts';

function branchEvents(m: Mission, branch: string, byAgent: boolean): Event[] {
  const asked = m.conversation.questions.find(({ kind }) => kind === 'branch');
  const withdrawn: Event[] = asked ? [{ type: 'withdrawn', kind: 'branch' }] : [];
  if (branch === m.workspace.branch) return withdrawn;
  if (m.workspace.branch === undefined || byAgent) return [...withdrawn, { type: 'on-branch', branch }];
  return asked?.branch === branch
    ? []
    : [...withdrawn, { type: 'asked', question: branchQuestion(m.workspace.branch, branch) }];
}

/** Pauses the mission while another branch is checked out, where its finished work would look undone. */
export async function followBranch(ports: Ports, m: Mission): Promise<Mission> {
  const branch = isActive(m) ? await ports.workspace.branch() : undefined;
  if (!branch) return m;
  const eventsFor = (now: Mission): Event[] => branchEvents(now, branch, branch === ports.notes.agentBranch.read());
  return eventsFor(m).length ? update(ports, eventsFor) : m;
}

export const isOffBranch = (m: Mission): boolean => m.conversation.questions.some(({ kind }) => kind === 'branch');
