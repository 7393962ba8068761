import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { entryAt } from '../files/entry.ts';
import { readScratch, stampOf, writeScratch } from '../files/scratch-file.ts';
import type { Project } from '../project.ts';
import { backUpFiles } from './backup.ts';
import { keep, ownFolder } from './own-folder.ts';

const MAX_NOTE_BYTES = 20_000;
const MAX_VIEW_BYTES = 64 * 1024 * 1024;

/** A file in `.mission/`. One with a `version` is rendered again only when that changes. */
type View = { name: string; version?: number; render: () => string };

/** How each view was left, so that a change from outside shows without reading it. */
type Left = { stamp: string; version?: number };
type Stamps = { id: string; files: Record<string, Left> };

const stampsPath = (project: Project): string => join(project.store, 'views.json');

function stampsOf(project: Project, id: string): Stamps['files'] {
  const stamps = readScratch<Stamps>(stampsPath(project));
  return (stamps?.id === id && stamps.files) || {};
}

/** Views that went with the journal were not edited, and are simply written again. */
export const forgetViews = (project: Project): boolean => writeScratch(stampsPath(project), {});

export const exists = (project: Project, name: string): boolean => entryAt(join(project.dir, name)) !== undefined;

/** The content of a regular file, never of a link's target. */
export function viewBytes(project: Project, name: string, maxBytes = MAX_VIEW_BYTES): Buffer | undefined {
  const path = join(project.dir, name);
  const stats = entryAt(path);
  return stats?.isFile() && stats.size <= maxBytes ? readFileSync(path) : undefined;
}

export const viewText = (project: Project, name: string, maxBytes?: number): string | undefined =>
  viewBytes(project, name, maxBytes)?.toString();

/** The names of the views that no longer hold what the engine wrote. */
export function editedViews(project: Project, id: string, views: View[]): string[] {
  const files = stampsOf(project, id);
  const touched = views.filter(({ name }) => files[name] && files[name].stamp !== stampOf(join(project.dir, name)));
  const sound = touched.filter(({ name, render }) => viewText(project, name) === render());
  // A writer was killed before it noted these. Unnoted, they would pass for edits once the mission moves on.
  for (const { name, version } of sound) files[name] = { stamp: stampOf(join(project.dir, name)), version };
  if (sound.length) writeScratch(stampsPath(project), { id, files });
  const isSound = new Set(sound);
  return touched.filter((view) => !isSound.has(view)).map(({ name }) => name);
}

function writeView(project: Project, { name, version, render }: View, left: Left | undefined, expected: boolean): Left {
  const path = join(project.dir, name);
  const isOurs = left?.stamp === stampOf(path);
  if (left && isOurs && version !== undefined && version === left.version) return left;
  const text = render();
  ownFolder(project, dirname(name));
  const present = viewText(project, name);
  if (present !== text) {
    if (exists(project, name) && (present === undefined || !(isOurs || expected))) keep(project, name);
    writeFileAtomic.sync(path, text, { fsync: false });
  }
  return { stamp: stampOf(path), version };
}

/**
 * Brings the files up to date. A file in a view's place that the engine did not write is kept, unless it is `expected`:
 * just as the caller saw it. If that one has been saved again since, it is left for the next transaction to read.
 * One that cannot be written holds up no other; the first error is thrown at the end.
 */
export function writeViews(
  project: Project,
  id: string,
  views: View[],
  expected: { name: string; stamp: string },
): void {
  const before = stampsOf(project, id);
  const files: Stamps['files'] = {};
  const errors: unknown[] = [];
  for (const view of views) {
    const left = before[view.name];
    const isExpected = view.name === expected.name;
    try {
      const savedSince =
        isExpected && exists(project, view.name) && stampOf(join(project.dir, view.name)) !== expected.stamp;
      files[view.name] = savedSince ? (left ?? { stamp: 'none' }) : writeView(project, view, left, isExpected);
    } catch (error) {
      errors.push(error);
      if (left) files[view.name] = left;
    }
  }
  for (const [name, { stamp }] of Object.entries(before))
    if (!files[name] && stamp === stampOf(join(project.dir, name))) rmSync(join(project.dir, name), { force: true });
  if (JSON.stringify(files) !== JSON.stringify(before)) writeScratch(stampsPath(project), { id, files });
  if (errors.length) throw errors[0];
}

export function workerNotes(project: Project, isNote: (name: string) => boolean): { name: string; text: string }[] {
  const names = readdirSync(ownFolder(project, 'worker-logs')).filter(isNote).sort();
  return names.map((name) => ({
    name,
    text: viewText(project, join('worker-logs', name), MAX_NOTE_BYTES) ?? 'Too long to show here.',
  }));
}

/** For a file that is written on request, such as the checkpoint or the report. */
export function writeOnce(project: Project, name: string, text: string | Buffer): string {
  const path = join(project.dir, name);
  ownFolder(project, dirname(name));
  if (exists(project, name) && viewText(project, name) === undefined) keep(project, name);
  writeFileAtomic.sync(path, text, { fsync: false });
  backUpFiles(project);
  return path;
}
