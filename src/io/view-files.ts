import { lstatSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { keep, ownFolder } from './own-folder.ts';
import { readScratch, stampOf, writeScratch } from './scratch-file.ts';
import type { Site } from './site.ts';

const MAX_NOTE_BYTES = 20_000;
const MAX_VIEW_BYTES = 64 * 1024 * 1024;

/** A file in `.mission/`. One with a `version` is rendered again only when that changes. */
type View = { name: string; version?: number; render: () => string };

/** How each view was left, so that a change from outside shows without reading it. */
type Stamps = { id: string; files: Record<string, { stamp: string; version?: number }> };

const stampsPath = (site: Site): string => join(site.store, 'views.json');

function stampsOf(site: Site, id: string): Stamps['files'] {
  const stamps = readScratch<Stamps>(stampsPath(site));
  return stamps?.id === id ? stamps.files : {};
}

export const exists = (site: Site, name: string): boolean =>
  lstatSync(join(site.dir, name), { throwIfNoEntry: false }) !== undefined;

/** The text of a regular file, never of a link's target. */
export function viewText(site: Site, name: string, maxBytes = MAX_VIEW_BYTES): string | undefined {
  const path = join(site.dir, name);
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats?.isFile() && stats.size <= maxBytes ? readFileSync(path, 'utf8') : undefined;
}

/** The names of the views that no longer hold what the engine wrote. */
export function editedViews(site: Site, id: string, views: View[]): string[] {
  const stamps = stampsOf(site, id);
  const edited = views.filter(({ name, render }) => {
    const left = stamps[name];
    return left !== undefined && left.stamp !== stampOf(join(site.dir, name)) && viewText(site, name) !== render();
  });
  return edited.map(({ name }) => name);
}

/** Brings the files up to date. A file in a view's place that the engine did not write is kept, unless it is `expected`. */
export function writeViews(site: Site, id: string, views: View[], expected: string[]): void {
  const before = stampsOf(site, id);
  const files: Stamps['files'] = {};
  for (const { name, version, render } of views) {
    const path = join(site.dir, name);
    const left = before[name];
    const isOurs = left?.stamp === stampOf(path);
    if (left && isOurs && version !== undefined && version === left.version) {
      files[name] = left;
      continue;
    }
    const text = render();
    ownFolder(site, dirname(name));
    const present = viewText(site, name);
    if (present !== text) {
      if (exists(site, name) && (present === undefined || !(isOurs || expected.includes(name)))) keep(site, name);
      writeFileAtomic.sync(path, text, { fsync: false });
    }
    files[name] = { stamp: stampOf(path), version };
  }
  for (const [name, { stamp }] of Object.entries(before))
    if (!files[name] && stamp === stampOf(join(site.dir, name))) rmSync(join(site.dir, name));
  writeScratch(stampsPath(site), { id, files });
}

export function workerNotes(site: Site, isNote: (name: string) => boolean): { name: string; text: string }[] {
  const names = readdirSync(ownFolder(site, 'worker-logs')).filter(isNote).sort();
  return names.map((name) => ({
    name,
    text: viewText(site, join('worker-logs', name), MAX_NOTE_BYTES) ?? 'Too long to show here.',
  }));
}

/** For a file that is written on request, such as the checkpoint or the report. */
export function writeOnce(site: Site, name: string, text: string): string {
  const path = join(site.dir, name);
  ownFolder(site, dirname(name));
  if (exists(site, name) && viewText(site, name) === undefined) keep(site, name);
  writeFileAtomic.sync(path, text, { fsync: false });
  return path;
}
