import { cpSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { Change } from '../engine/evidence/change.ts';
import { isLost } from '../engine/evidence/lost-work.ts';
import { editsIn } from '../engine/evidence/patch.ts';
import { auditOf, pathsOf } from '../engine/gate/audit.ts';
import { mayChange } from '../engine/guard/areas.ts';
import { memoized } from '../engine/memoized.ts';
import { actorOf, type Lease, leaseOf, type Mission } from '../engine/mission/mission.ts';
import { listed, spelt } from '../engine/wording.ts';
import { realDisk } from '../io/disk.ts';
import { withLock } from '../io/lock.ts';
import { committedText, copyFromSnapshot, isStandIn, snapshotText } from '../io/old-versions.ts';
import { keptFolder } from '../io/own-folder.ts';
import type { Site } from '../io/site.ts';
import { readWorkNote, type WorkNote, writeWorkNote } from '../io/work-note.ts';
import { treesAt } from './inspect.ts';
import { update } from './transact.ts';

const PATCH_CHARS = 2_000_000;

type Held = WorkNote['persons'][number];
type Span = { from: string; to: string; changes: Change[] };

/** Agents that run side by side may reach the gate at once. */
function noting(site: Site, revise: () => Promise<WorkNote | undefined>): Promise<void> {
  return withLock(join(site.store, 'uncommitted.lock'), Infinity, async () => {
    const note = await revise();
    if (note) writeWorkNote(site, note);
  });
}

function noteOf(site: Site, m: Mission): WorkNote | undefined {
  const note = readWorkNote(site);
  return note?.mission === m.id ? note : undefined;
}

const changed = async (site: Site, from: string, to: string): Promise<Change[]> =>
  (from === to ? undefined : await treesAt(site).changes(from, to)) ?? [];

async function lostIn(site: Site, touched: Held[], { changes, from, to }: Span): Promise<Held[]> {
  const edits = [...editsIn(await treesAt(site).patch(from, to, pathsOf(changes), PATCH_CHARS))];
  const wayBack = memoized((tree) => changed(site, to, tree));
  const lost: Held[] = [];
  for (const { path, tree } of touched) {
    const back = (await wayBack(tree)).find((change) => change.path === path);
    const isWholeElsewhere = changes.some(({ blob }) => blob === back?.blob);
    if (!back?.blob || isWholeElsewhere || (await isStandIn(site, back.blob))) continue;
    const versions = {
      committed: await committedText(site, path),
      persons: await snapshotText(site, tree, path),
      now: back.kind === 'added' ? undefined : await snapshotText(site, to, path),
    };
    const moved = edits.flatMap(([other, { added }]) => (other === path ? [] : added));
    if (isLost(versions, moved)) lost.push({ path, tree });
  }
  return lost;
}

/** Keeps a copy of each file that lost the person's work while an agent ran, and tells them. */
async function rescue(site: Site, m: Mission, note: WorkNote, role: string, span: Span): Promise<WorkNote> {
  const atRisk = new Set(pathsOf(span.changes.filter(({ kind }) => kind !== 'added')));
  const touched = note.persons.filter(({ path }) => atRisk.has(path) && !m.outputs.includes(path));
  const lost = touched.length ? await lostIn(site, touched, span) : [];
  if (!lost.length) return note;
  const kept = keptFolder(site);
  for (const { tree, path } of lost) await copyFromSnapshot(site, tree, path, join(site.dir, kept));
  const paths = lost.map(({ path }) => path).sort();
  const text = `Your uncommitted work in ${listed(paths.map(spelt), 40)} was deleted or overwritten while the ${role} ran. Your version is in ${join('.mission', kept)}.`;
  await update(site, () => [{ type: 'alerted', text }]);
  return { ...note, persons: note.persons.filter(({ path }) => !paths.includes(path)) };
}

/** The note with these files put down to the person, as they are in `tree`. */
function claimed(note: WorkNote, paths: string[], tree: string): WorkNote {
  const fresh = new Set(paths);
  const persons = [...note.persons.filter(({ path }) => !fresh.has(path)), ...paths.map((path) => ({ path, tree }))];
  return { ...note, tree, persons };
}

/** When a lease has passed the handoff gate. `m` is the mission before that, and `tree` and `changes` what the agent has left. */
export function keepLostWork(site: Site, m: Mission, lease: Lease, tree: string, changes: Change[]): Promise<void> {
  return noting(site, async () => {
    const note = noteOf(site, m);
    if (!note?.leases.some(({ id }) => id === lease.id)) return note;
    const rescued = await rescue(site, m, note, lease.role, { from: lease.tree, to: tree, changes });
    const notItsOwn = auditOf(m, lease, changes, []).strays;
    return { ...claimed(rescued, notItsOwn, tree), leases: note.leases.filter(({ id }) => id !== lease.id) };
  });
}

/** An agent that was cut short has passed no gate, and what it may have changed is not taken for the person's. */
async function caughtUp(site: Site, m: Mission, last: WorkNote, tree: string): Promise<WorkNote> {
  let note = last;
  for (const { actor, tree: from } of last.leases.filter(({ id }) => !leaseOf(m, id)))
    note = await rescue(site, m, note, actor.role, { from, to: tree, changes: await changed(site, from, tree) });
  const byChecks = new Set(m.madeByChecks);
  const byPerson = pathsOf(await changed(site, note.tree, tree)).filter(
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
export async function noteUncommitted(site: Site, m: Mission, id: string): Promise<void> {
  const lease = leaseOf(m, id);
  if (!lease || lease.role === 'adviser') return;
  const { tree } = lease;
  await noting(site, async () => {
    const entries = realDisk(site.root).uncommitted();
    // With no note of this lease, the guard takes all uncommitted work for the person's.
    if (!entries.every((entry) => entry.state !== 'unknown')) return undefined;
    const uncommitted = new Set(entries.map(({ path }) => path));
    const last = noteOf(site, m);
    const note = last ? await caughtUp(site, m, last, tree) : firstNote(m, entries, tree);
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
export async function keepDropped(site: Site, paths: string[]): Promise<void> {
  const files = paths.filter((path) => lstatSync(join(site.root, path), { throwIfNoEntry: false })?.isFile());
  if (!files.length) return;
  const kept = keptFolder(site);
  for (const path of files) cpSync(join(site.root, path), join(site.dir, kept, path));
  const text = `An agent had git drop the uncommitted changes in ${listed(files.map(spelt), 40)}. A copy is in ${join('.mission', kept)}.`;
  await update(site, () => [{ type: 'flagged', text }]);
}
