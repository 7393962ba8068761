import { mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { entryAt } from '../files/entry.ts';
import type { Project } from '../project.ts';
import { harmlessName, hideArchiveFromTools, TOOL_SETTINGS } from './hide-from-tools.ts';

const LASTING = /^(?:archive|config\.json.*|\.gitignore|journal\.lock.*|runner.*)$/;

export const isLink = (path: string): boolean => entryAt(path)?.isSymbolicLink() ?? false;

/** Makes a folder under `.mission/`. A cloned repository can ship links there, and nothing is written through one. */
export function ownFolder(project: Project, name = '.'): string {
  const path = name === '.' ? project.dir : join(ownFolder(project, dirname(name)), basename(name));
  if (isLink(path)) throw new Error(`${path} is a link, and Mission writes through none. Remove the link.`);
  if (entryAt(path)?.isFile()) throw new Error(`${path} is a file, where Mission needs a folder. Move it away.`);
  mkdirSync(path, { recursive: true });
  return path;
}

export function hideFromGit(project: Project): void {
  const path = join(ownFolder(project), '.gitignore');
  const entry = entryAt(path);
  // A kill or a full disk can leave it empty.
  if (!entry || (entry.isFile() && entry.size === 0)) writeFileSync(path, '*\n!config.json\n');
}

function unusedFolder(project: Project, name: string): string {
  const parent = ownFolder(project, dirname(name));
  let free = basename(name);
  for (let n = 2; entryAt(join(parent, free)); n++) free = `${basename(name)}-${n}`;
  return join(dirname(name), free);
}

/** A new folder for displaced copies, relative to `.mission/`. */
export function keptFolder(project: Project): string {
  const name = unusedFolder(project, join('kept', new Date().toISOString().replace(/\D/g, '').slice(0, 14)));
  ownFolder(project, name);
  return name;
}

/** Moves a file out of the way, and gives its new place relative to the project. */
export function keep(project: Project, name: string): string {
  ownFolder(project, dirname(name));
  const kept = join(keptFolder(project), harmlessName(basename(name)));
  renameSync(join(project.dir, name), join(project.dir, kept));
  return join('.mission', kept).replaceAll(sep, '/');
}

/** Moves the last mission's files away, the journal last, so that a crash midway leaves a mission that still opens. */
export function archive(project: Project, id: string): void {
  const names = readdirSync(project.dir).filter((name) => !LASTING.test(name) && !Object.hasOwn(TOOL_SETTINGS, name));
  if (!names.length) return;
  const target = ownFolder(project, unusedFolder(project, join('archive', id)));
  for (const name of names.sort((a, b) => Number(a === 'journal.jsonl') - Number(b === 'journal.jsonl')))
    renameSync(join(project.dir, name), join(target, name));
  hideArchiveFromTools(project);
}
