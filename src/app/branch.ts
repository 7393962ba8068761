import type { Event } from '../engine/mission/events.ts';
import type { Mission } from '../engine/mission/mission.ts';
import { branchQuestion } from '../engine/mission/questions.ts';
import { agentBranch } from '../io/agent-branch.ts';
import { currentBranch } from '../io/git-branch.ts';
import type { Site } from '../io/site.ts';
import { update } from './transact.ts';

function branchEvents(m: Mission, branch: string, byAgent: boolean): Event[] {
  const asked = m.questions.find(({ kind }) => kind === 'branch');
  const withdrawn: Event[] = asked ? [{ type: 'withdrawn', kind: 'branch' }] : [];
  if (branch === m.branch) return withdrawn;
  if (m.branch === undefined || byAgent) return [...withdrawn, { type: 'on-branch', branch }];
  return asked?.branch === branch ? [] : [...withdrawn, { type: 'asked', question: branchQuestion(m.branch, branch) }];
}

/** Pauses the mission while another branch is checked out, where its finished work would look undone. */
export async function followBranch(site: Site, m: Mission): Promise<Mission> {
  const branch = m.active ? await currentBranch(site.root) : undefined;
  if (!branch) return m;
  const eventsFor = (now: Mission): Event[] => branchEvents(now, branch, branch === agentBranch(site));
  return eventsFor(m).length ? update(site, eventsFor) : m;
}

export const isOffBranch = (m: Mission): boolean => m.questions.some(({ kind }) => kind === 'branch');
