import { outputSuspected } from '../../engine/checks/output-files.ts';
import { writersOf } from '../../engine/mission/state/agents.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { lessOutput, observation } from '../../engine/workspace/audit.ts';
import type { Change } from '../../engine/workspace/change.ts';
import { update } from '../mission/transact.ts';
import type { Ports } from '../ports.ts';
import { withSides } from './sides.ts';

export const MAX_PATCH_CHARS = 2_000_000;
const LOST = 'A snapshot was lost, so some changes could not be audited.';

export async function changesBetween(ports: Ports, from: string, to: string): Promise<Change[]> {
  const changes = from === to ? [] : await ports.workspace.changes(from, to);
  if (!changes)
    await update(ports, () => [{ type: 'examined', topic: 'audit', gaps: [{ kind: 'unaudited', text: LOST }] }]);
  return withSides(ports, from, to, changes ?? []);
}

/** Whether what holds for one tree holds for the other. */
export async function differOnlyInOutput(ports: Ports, m: Mission, from: string, to: string): Promise<boolean> {
  const changes = from === to ? [] : await ports.workspace.changes(from, to);
  return changes !== undefined && !lessOutput(m, changes).length;
}

/** Records every change up to `tree` that no agent answers for, if nobody holds a lease to write. */
export async function accountForChanges(ports: Ports, m: Mission, tree: string): Promise<Mission> {
  const { base, passTree } = m.workspace;
  if (writersOf(m).length || (tree === base && tree === m.workspace.tree)) return m;
  const changes = await changesBetween(ports, base, tree);
  const outside = observation(m, tree, changes).flatMap((event) => event.changes);
  const mayKeepPass = passTree !== undefined && passTree !== tree && lessOutput(m, changes).length < changes.length;
  const keepsPass = mayKeepPass && (await differOnlyInOutput(ports, m, passTree, tree));
  return update(ports, (now) => {
    if (now.workspace.base !== base) return [];
    const kept = keepsPass && now.workspace.passTree === passTree ? { keepsPass } : {};
    const observed = observation(now, tree, changes).map((event) => ({ ...event, ...kept }));
    return [...observed, ...outputSuspected(now, outside)];
  });
}
