import { ownerOf } from '../../engine/mission/state/lifecycle.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import type { Project } from '../../io/project.ts';
import { nextLine } from '../../views/next-line.ts';
import { readMemo, writeMemo } from './memo.ts';

/** Notes that the orchestrator knows the present step, so that its next tool call brings no reminder of it. */
export function told(project: Project, m: Mission): void {
  writeMemo(project, ownerOf(m), { ...readMemo(project, ownerOf(m)), calls: 0, told: nextLine(m, Date.now()) });
}

export function tell(project: Project, m: Mission, news?: string): string {
  told(project, m);
  return nextLine(m, Date.now(), news);
}
