import { outputsOf } from '../../engine/checks/output-files.ts';
import { mayMake } from '../../engine/guard/areas.ts';
import { memoized } from '../../engine/memoized.ts';
import type { Lease } from '../../engine/mission/state/agents.ts';
import { actorOf, leaseOf } from '../../engine/mission/state/agents.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import { layoutOf } from '../../engine/mission/state/mission.ts';
import { listed, spelt } from '../../engine/wording.ts';
import { auditOf, isAccounted } from '../../engine/workspace/audit.ts';
import type { Change } from '../../engine/workspace/change.ts';
import { pathsOf } from '../../engine/workspace/change.ts';
import type { WorkNote } from '../../engine/workspace/lost-work.ts';
import { isLost } from '../../engine/workspace/lost-work.ts';
import { editsIn } from '../../engine/workspace/patch.ts';
import { update } from '../mission/transact.ts';
import type { Ports } from '../ports.ts';
import { MAX_PATCH_CHARS } from './changes.ts';
import { withSides } from './sides.ts';

type Held = WorkNote['persons'][number];
type Span = { from: string; to: string; changes: Change[] };

/** Agents that run side by side may reach the gate at once. */
function noting(ports: Ports, revise: () => Promise<WorkNote | undefined>): Promise<void> {
  return ports.withLock('uncommitted', async () => {
    const note = await revise();
    if (note) ports.notes.work.write(note);
  });
}

function noteOf(ports: Ports, m: Mission): WorkNote | undefined {
  const note = ports.notes.work.read();
  return note?.mission === m.id ? note : undefined;
}

const changed = async (ports: Ports, from: string, to: string): Promise<Change[]> =>
  (from === to ? undefined : await ports.workspace.changes(from, to)) ?? [];

async function lostIn(ports: Ports, touched: Held[], { changes, from, to }: Span): Promise<Held[]> {
  const edits = [...editsIn(await ports.workspace.patch(from, to, pathsOf(changes), MAX_PATCH_CHARS))];
  const wayBack = memoized((tree) => changed(ports, to, tree));
  const lost: Held[] = [];
  for (const { path, tree } of touched) {
    const back = (await wayBack(tree)).find((change) => change.path === path);
    const isWholeElsewhere = changes.some(({ blob }) => blob === back?.blob);
    if (!back?.blob || isWholeElsewhere || (await ports.workspace.isStandIn(back.blob))) continue;
    const versions = {
      committed: await ports.workspace.committedText(path),
      persons: await ports.workspace.textIn(tree, path),
      now: back.kind === 'added' ? undefined : await ports.workspace.textIn(to, path),
    };
    const moved = edits.flatMap(([other, { added }]) => (other === path ? [] : added));
    if (isLost(versions, moved)) lost.push({ path, tree });
  }
  return lost;
}

/** Keeps a copy of each file that lost the person's work while an agent ran, and tells them. */
async function rescue(ports: Ports, m: Mission, note: WorkNote, role: string, span: Span): Promise<WorkNote> {
  const isOutput = outputsOf(m);
  const atRisk = new Set(pathsOf(span.changes.filter((change) => change.kind !== 'added' && !isOutput(change))));
  const touched = note.persons.filter(({ path }) => atRisk.has(path));
  const lost = touched.length ? await lostIn(ports, touched, span) : [];
  if (!lost.length) return note;
  const kept = await ports.workspace.keepCopies(lost);
  const paths = lost.map(({ path }) => path).sort();
  const text = `Your uncommitted work in ${listed(paths.map(spelt), 40)} was deleted or overwritten while the ${role} ran. Your version is in ${kept}.`;
  await update(ports, () => [{ type: 'alerted', text }]);
  return { ...note, persons: note.persons.filter(({ path }) => !paths.includes(path)) };
}

/** The note with these files put down to the person, as they are in `tree`. */
function claimed(note: WorkNote, paths: string[], tree: string): WorkNote {
  const fresh = new Set(paths);
  const persons = [...note.persons.filter(({ path }) => !fresh.has(path)), ...paths.map((path) => ({ path, tree }))];
  return { ...note, tree, persons };
}

/** When a lease has passed the handoff gate. `m` is the mission before that, and `tree` and `changes` what the agent has left. */
export function keepLostWork(ports: Ports, m: Mission, lease: Lease, tree: string, changes: Change[]): Promise<void> {
  return noting(ports, async () => {
    const note = noteOf(ports, m);
    if (!note?.leases.some(({ id }) => id === lease.id)) return note;
    const rescued = await rescue(ports, m, note, lease.role, { from: lease.tree, to: tree, changes });
    const notItsOwn = auditOf(m, lease, changes, []).strays;
    return { ...claimed(rescued, notItsOwn, tree), leases: note.leases.filter(({ id }) => id !== lease.id) };
  });
}

/** An agent that was cut short has passed no gate, and what it may have changed is not taken for the person's. */
async function caughtUp(ports: Ports, m: Mission, last: WorkNote, tree: string): Promise<WorkNote> {
  let note = last;
  for (const { actor, tree: from } of last.leases.filter(({ id }) => !leaseOf(m, id)))
    note = await rescue(ports, m, note, actor.role, { from, to: tree, changes: await changed(ports, from, tree) });
  const byChecks = new Set(m.workspace.madeByChecks);
  const since = await withSides(ports, note.tree, tree, await changed(ports, note.tree, tree));
  const isAgents = (change: Change): boolean =>
    isAccounted(m, change) || last.leases.some(({ actor }) => mayMake(actor, change, layoutOf(m)));
  const byPerson = since.filter((change) => !byChecks.has(change.path) && !isAgents(change));
  return { ...claimed(note, pathsOf(byPerson), tree), leases: last.leases.filter(({ id }) => leaseOf(m, id)) };
}

/** The mission may be under way already, if the note was deleted. */
function firstNote(m: Mission, files: { path: string; state: string }[], tree: string): WorkNote {
  const byAgents = new Set([
    ...m.features.flatMap(({ files }) => files),
    ...m.findings.reports.flatMap(({ changes }) => pathsOf(changes)),
  ]);
  const byChecks = new Set(m.workspace.madeByChecks);
  const persons = files
    .filter(({ path, state }) => !byAgents.has(path) && !(state === 'untracked' && byChecks.has(path)))
    .map(({ path }) => ({ path, tree }));
  return { mission: m.id, tree, persons, leases: [] };
}

/** When a lease is granted: notes what is uncommitted, and which of it is the person's. */
export async function noteUncommitted(ports: Ports, m: Mission, id: string): Promise<void> {
  const lease = leaseOf(m, id);
  if (!lease || lease.role === 'adviser') return;
  const { tree } = lease;
  await noting(ports, async () => {
    const entries = await ports.workspace.uncommitted();
    // With no note of this lease, the guard takes all uncommitted work for the person's.
    if (!entries.every((entry) => entry.state !== 'unknown')) return undefined;
    const uncommitted = new Set(entries.map(({ path }) => path));
    const last = noteOf(ports, m);
    const note = last ? await caughtUp(ports, m, last, tree) : firstNote(m, entries, tree);
    // No snapshot shows the rest of a repository that reaches above the project, and no agent writes there.
    const above = [...uncommitted].filter((path) => path.startsWith('../'));
    return {
      ...note,
      persons: claimed(note, above, tree).persons.filter(({ path }) => uncommitted.has(path)),
      leases: [...note.leases, { id, actor: actorOf(m, lease), tree, uncommitted: [...uncommitted] }],
    };
  });
}
