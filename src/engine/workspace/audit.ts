import { posix } from 'node:path';
import { isAlwaysAudited, outputsOf } from '../checks/output-files.ts';
import { isDatabase } from '../ecosystems/file-kinds.ts';
import { isLockFile } from '../ecosystems/lock-files.ts';
import { mayMake } from '../guard/areas.ts';
import { isDotenv } from '../guard/credentials.ts';
import type { EventOf } from '../journal/events.ts';
import type { Lease } from '../mission/state/agents.ts';
import { actorOf, writersOf } from '../mission/state/agents.ts';
import type { Mission } from '../mission/state/mission.ts';
import { layoutOf } from '../mission/state/mission.ts';
import type { Change } from './change.ts';

export type Audit = {
  /** Changes inside the agent's area. */
  own: Change[];
  /** Paths outside it that the agent must answer for. */
  strays: string[];
};

/** Less what programs keep writing, such as a coverage file or a server's log: whoever runs them rewrites it. */
export function lessOutput(m: Mission, changes: Change[]): Change[] {
  const isOutput = outputsOf(m);
  return changes.filter((change) => !isOutput(change) || isAlwaysAudited(m, change.path));
}

export const isAccounted = (m: Mission, { path, blob }: Change): boolean => m.workspace.accounted[`./${path}`] === blob;

/**
 * Sorts what changed during a lease. Beside other agents nobody can say who made a stray change, so the agent answers
 * only for those it admits to; the rest are reported as outside changes when the last agent returns.
 */
export function auditOf(m: Mission, lease: Lease, changes: Change[], admitted: string[]): Audit {
  const actor = actorOf(m, lease);
  const layout = layoutOf(m);
  const own: Change[] = [];
  const strays: string[] = [];
  for (const change of lessOutput(m, changes)) {
    if (isAccounted(m, change)) continue;
    if (mayMake(actor, change, layout)) own.push(change);
    // Anyone may install dependencies, or make a missing dotenv file. The change is still reported, as nobody's.
    else if (isLockFile(change.path) || (change.kind === 'added' && isDotenv(posix.basename(change.path)))) continue;
    else if (!lease.beside.length || (admitted.includes(change.path) && !isSiblings(m, lease, change)))
      strays.push(change.path);
  }
  return { own, strays };
}

const isSiblings = (m: Mission, lease: Lease, change: Change): boolean =>
  lease.beside.some((other) => mayMake(other, change, layoutOf(m)));

/** Accounts for everything since `base`. Only while nobody holds a lease to write is a change known to be nobody's. */
export function observation(m: Mission, tree: string, changes: Change[]): EventOf<'observed'>[] {
  if (writersOf(m).length) return [];
  const audited = new Set(lessOutput(m, changes));
  // A database may hold the person's data, so they are told once that it changed.
  const isNews = ({ path }: Change): boolean => isDatabase(path) && !m.workspace.outside.includes(path);
  const reported = changes.filter((change) => (audited.has(change) || isNews(change)) && !isAccounted(m, change));
  return [{ type: 'observed', tree, changes: reported }];
}
