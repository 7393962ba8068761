import { cpSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { mayChange } from '../../engine/guard/areas.ts';
import { memoized } from '../../engine/memoized.ts';
import { actorOf, type Lease, leaseOf, type Mission } from '../../engine/mission/state/mission.ts';
import { listed, spelt } from '../../engine/wording.ts';
import { auditOf, pathsOf } from '../../engine/workspace/audit.ts';
import type { Change } from '../../engine/workspace/change.ts';
import { isLost } from '../../engine/workspace/lost-work.ts';
import { editsIn } from '../../engine/workspace/patch.ts';
import { withLock } from '../../io/files/lock.ts';
import { keptFolder } from '../../io/journal/own-folder.ts';
import type { Project } from '../../io/project.ts';
import { realDisk } from '../../io/workspace/disk.ts';
import { committedText, copyFromSnapshot, isStandIn, snapshotText } from '../../io/workspace/old-versions.ts';
import { readWorkNote, type WorkNote, writeWorkNote } from '../../io/workspace/work-note.ts';
import { treesAt } from '../checks/run-checks.ts';
import { update } from '../mission/transact.ts';

const PATCH_CHARS = 2_000_000;

type Held = WorkNote['persons'][number];
type Span = { from: string; to: string; changes: Change[] };

/** Agents that run side by side may reach the gate at once. */
function noting(project: Project, revise: () => Promise<WorkNote | undefined>): Promise<void> {
  return withLock(join(project.store, 'uncommitted.lock'), Infinity, async () => {
    const note = await revise();
    if (note) writeWorkNote(project, note);
  });
}

function noteOf(project: Project, m: Mission): WorkNote | undefined {
  const note = readWorkNote(project);
  return note?.mission === m.id ? note : undefined;
}

const changed = async (project: Project, from: string, to: string): Promise<Change[]> =>
  (from === to ? undefined : await treesAt(project).changes(from, to)) ?? [];

async function lostIn(project: Project, touched: Held[], { changes, from, to }: Span): Promise<Held[]> {
  const edits = [...editsIn(await treesAt(project).patch(from, to, pathsOf(changes), PATCH_CHARS))];
  const wayBack = memoized((tree) => changed(project, to, tree));
  const lost: Held[] = [];
  for (const { path, tree } of touched) {
    const back = (await wayBack(tree)).find((change) => change.path === path);
    const isWholeElsewhere = changes.some(({ blob }) => blob === back?.blob);
    if (!back?.blob || isWholeElsewhere || (await isStandIn(project, back.blob))) continue;
    const versions = {
      committed: await committedText(project, path),
      persons: await snapshotText(project, tree, path),
      now: back.kind === 'added' ? undefined : await snapshotText(project, to, path),
    };
    const moved = edits.flatMap(([other, { added }]) => (other === path ? [] : added));
    if (isLost(versions, moved)) lost.push({ path, tree });
  }
  return lost;
}

/** Keeps a copy of each file that lost the person's work while an agent ran, and tells them. */
async function rescue(project: Project, m: Mission, note: WorkNote, role: string, span: Span): Promise<WorkNote> {
  const atRisk = new Set(pathsOf(span.changes.filter(({ kind }) => kind !== 'added')));
  const touched = note.persons.filter(({ path }) => atRisk.has(path) && !m.outputs.includes(path));
  const lost = touched.length ? await lostIn(project, touched, span) : [];
  if (!lost.length) return note;
  const kept = keptFolder(project);
  for (const { tree, path } of lost) await copyFromSnapshot(project, tree, path, join(project.dir, kept));
  const paths = lost.map(({ path }) => path).sort();
  const text = `Your uncommitted work in ${listed(paths.map(spelt), 40)} was deleted or overwritten while the ${role} ran. Your version is in ${join('.mission', kept)}.`;
  await update(project, () => [{ type: 'alerted', text }]);
  return { ...note, persons: note.persons.filter(({ path }) => !paths.includes(path)) };
}

/** The note with these files put down to the person, as they are in `tree`. */
function claimed(note: WorkNote, paths: string[], tree: string): WorkNote {
  const fresh = new Set(paths);
  const persons = [...note.persons.filter(({ path }) => !fresh.has(path)), ...paths.map((path) => ({ path, tree }))];
  return { ...note, tree, persons };
}

/** When a lease has passed the handoff gate. `m` is the mission before that, and `tree` and `changes` what the agent has left. */
export function keepLostWork(
  project: Project,
  m: Mission,
  lease: Lease,
  tree: string,
  changes: Change[],
): Promise<void> {
  return noting(project, async () => {
    const note = noteOf(project, m);
    if (!note?.leases.some(({ id }) => id === lease.id)) return note;
    const rescued = await rescue(project, m, note, lease.role, { from: lease.tree, to: tree, changes });
    const notItsOwn = auditOf(m, lease, changes, []).strays;
    return { ...claimed(rescued, notItsOwn, tree), leases: note.leases.filter(({ id }) => id !== lease.id) };
  });
}

/** An agent that was cut short has passed no gate, and what it may have changed is not taken for the person's. */
async function caughtUp(project: Project, m: Mission, last: WorkNote, tree: string): Promise<WorkNote> {
  let note = last;
  for (const { actor, tree: from } of last.leases.filter(({ id }) => !leaseOf(m, id)))
    note = await rescue(project, m, note, actor.role, { from, to: tree, changes: await changed(project, from, tree) });
  const byChecks = new Set(m.madeByChecks);
  const byPerson = pathsOf(await changed(project, note.tree, tree)).filter(
    (path) => !byChecks.has(path) && !last.leases.some(({ actor }) => mayChange(actor, path, m.settings.testGlobs)),
  );
  return { ...claimed(note, byPerson, tree), leases: last.leases.filter(({ id }) => leaseOf(m, id)) };
}

/** The mission may be under way already, if the note was deleted. */
function firstNote(m: Mission, files: { path: string; state: string }[], tree: string): WorkNote {
  const byAgents = new Set([
    ...m.features.flatMap(({ files }) => files),
    ...m.reports.flatMap(({ changes }) => pathsOf(changes)),
  ]);
  const byChecks = new Set(m.madeByChecks);
  const persons = files
    .filter(({ path, state }) => !byAgents.has(path) && !(state === 'untracked' && byChecks.has(path)))
    .map(({ path }) => ({ path, tree }));
  return { mission: m.id, tree, persons, leases: [] };
}

/** When a lease is granted: notes what is uncommitted, and which of it is the person's. */
export async function noteUncommitted(project: Project, m: Mission, id: string): Promise<void> {
  const lease = leaseOf(m, id);
  if (!lease || lease.role === 'adviser') return;
  const { tree } = lease;
  await noting(project, async () => {
    const entries = realDisk(project.root).uncommitted();
    // With no note of this lease, the guard takes all uncommitted work for the person's.
    if (!entries.every((entry) => entry.state !== 'unknown')) return undefined;
    const uncommitted = new Set(entries.map(({ path }) => path));
    const last = noteOf(project, m);
    const note = last ? await caughtUp(project, m, last, tree) : firstNote(m, entries, tree);
    // No snapshot shows the rest of a repository that reaches above the project, and no agent writes there.
    const above = [...uncommitted].filter((path) => path.startsWith('../'));
    return {
      ...note,
      persons: claimed(note, above, tree).persons.filter(({ path }) => uncommitted.has(path)),
      leases: [...note.leases, { id, actor: actorOf(m, lease), tree, uncommitted: [...uncommitted] }],
    };
  });
}

/** Before git drops an agent's own edits. The person may have saved the same file since it began, and nothing shows that. */
export async function keepDropped(project: Project, paths: string[]): Promise<void> {
  const files = paths.filter((path) => lstatSync(join(project.root, path), { throwIfNoEntry: false })?.isFile());
  if (!files.length) return;
  const kept = keptFolder(project);
  for (const path of files) cpSync(join(project.root, path), join(project.dir, kept, path));
  const text = `An agent had git drop the uncommitted changes in ${listed(files.map(spelt), 40)}. A copy is in ${join('.mission', kept)}.`;
  await update(project, () => [{ type: 'flagged', text }]);
}
