import type { Event } from '../../engine/journal/events.ts';
import { branchQuestion } from '../../engine/mission/conversation/questions.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { agentBranch } from '../../io/git/agent-branch.ts';
import { currentBranch } from '../../io/git/branch.ts';
import type { Project } from '../../io/project.ts';
import { update } from '../mission/transact.ts';

function branchEvents(m: Mission, branch: string, byAgent: boolean): Event[] {
  const asked = m.questions.find(({ kind }) => kind === 'branch');
  const withdrawn: Event[] = asked ? [{ type: 'withdrawn', kind: 'branch' }] : [];
  if (branch === m.branch) return withdrawn;
  if (m.branch === undefined || byAgent) return [...withdrawn, { type: 'on-branch', branch }];
  return asked?.branch === branch ? [] : [...withdrawn, { type: 'asked', question: branchQuestion(m.branch, branch) }];
}

/** Pauses the mission while another branch is checked out, where its finished work would look undone. */
export async function followBranch(project: Project, m: Mission): Promise<Mission> {
  const branch = m.active ? await currentBranch(project.root) : undefined;
  if (!branch) return m;
  const eventsFor = (now: Mission): Event[] => branchEvents(now, branch, branch === agentBranch(project));
  return eventsFor(m).length ? update(project, eventsFor) : m;
}

export const isOffBranch = (m: Mission): boolean => m.questions.some(({ kind }) => kind === 'branch');
