import { ownerOf } from '../../engine/mission/state/lifecycle.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { lines } from '../../engine/wording.ts';
import type { Project } from '../../io/project.ts';
import { accountOf } from '../../views/account.ts';
import { nextLine } from '../../views/next-line.ts';
import { update } from '../mission/transact.ts';
import { portsOf } from '../real-ports.ts';
import { readMemo, writeMemo } from './memo.ts';

/** Notes that the orchestrator knows the present step, so that its next tool call brings no reminder of it. */
export function told(project: Project, m: Mission): void {
  writeMemo(project, ownerOf(m), { ...readMemo(project, ownerOf(m)), calls: 0, told: nextLine(m, Date.now()) });
}

export function tell(project: Project, m: Mission, news?: string): string {
  told(project, m);
  return nextLine(m, Date.now(), news);
}

/** `tell`, at the start of a turn: first comes what the engine's agents have done since the last. */
export async function tellWithAccount(project: Project, m: Mission, news?: string): Promise<string> {
  if (!m.dispatching.untold.length) return tell(project, m, news);
  let account: string | undefined;
  const now = await update(portsOf(project), (latest) => {
    account = accountOf(latest);
    return [{ type: 'told' }];
  });
  return lines(account, tell(project, now, news));
}
