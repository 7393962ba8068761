import {
  appendFileSync,
  constants,
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { entryAt } from '../files/entry.ts';
import { journalPath, type Project } from '../project.ts';
import { hideFromGit, isLink, keep, ownFolder } from './own-folder.ts';

// Git ignores `.mission/`, so `git clean -x` and `git stash -a` take it away. A copy in the store brings it back.

/** What is rebuilt from the journal, or is copied in another way. */
const LEFT_OUT =
  /^(?:journal\.|runner|sessions$|archive$|\.gitignore$|state\.json|features\.json|mission-brief\.md|NEEDS_HUMAN\.md|reports\/round-\d+\.md|worker-logs\/.*\.handoffs\.md)/;

export const backupFolder = (project: Project): string => join(project.store, 'records');

const sizeOf = (path: string): number => entryAt(path)?.size ?? 0;

/** Regular files only: a cloned repository can ship links. */
function* filesIn(folder: string, skip?: RegExp, prefix = ''): Generator<string> {
  for (const entry of readdirSync(join(folder, prefix), { withFileTypes: true })) {
    const name = prefix + entry.name;
    if (skip?.test(name)) continue;
    if (entry.isDirectory()) yield* filesIn(folder, skip, `${name}/`);
    else if (entry.isFile()) yield name;
  }
}

function replaceWith(source: string, path: string): void {
  const draft = `${path}.${process.pid}`;
  rmSync(draft, { force: true });
  copyFileSync(source, draft);
  renameSync(draft, path);
}

function copyChanged(from: string, to: string, skip?: RegExp): void {
  for (const name of filesIn(from, skip)) {
    const [source, copy] = [join(from, name), join(to, name)];
    if ((entryAt(copy)?.ctimeMs ?? 0) > (entryAt(source)?.ctimeMs ?? 0)) continue;
    mkdirSync(dirname(copy), { recursive: true, mode: 0o700 });
    copyFileSync(source, copy, constants.COPYFILE_FICLONE);
  }
}

function copyJournal(project: Project, at: number, line: Buffer): void {
  const copy = journalPath(backupFolder(project));
  if (at > 0 && sizeOf(copy) === at) {
    appendFileSync(copy, line);
    return;
  }
  mkdirSync(backupFolder(project), { recursive: true, mode: 0o700 });
  const archive = join(project.dir, 'archive');
  if (entryAt(archive)?.isDirectory()) copyChanged(archive, join(backupFolder(project), 'archive'));
  replaceWith(journalPath(project.dir), copy);
}

/** A copy that cannot be made fails no commit, and a journal that cannot be put back is reported as missing. */
function attempt(copy: () => void): void {
  try {
    copy();
  } catch (error) {
    process.stderr.write(`Mission could not copy its records: ${(error as Error).message}\n`);
  }
}

/** Follows an append of `line` at byte `at`. The caller holds the journal's lock. */
export function backUpJournal(project: Project, at: number, line: Buffer): void {
  attempt(() => copyJournal(project, at, line));
}

export function backUpFiles(project: Project): void {
  attempt(() => {
    copyChanged(project.dir, backupFolder(project), LEFT_OUT);
    if (!entryAt(join(project.dir, 'config.json'))) rmSync(join(backupFolder(project), 'config.json'), { force: true });
  });
}

/** For archiving, which takes the journal away on purpose. The next append copies the new mission and the archive. */
export function withoutBackup(project: Project, change: () => void): void {
  const folder = backupFolder(project);
  const namesIn = (path: string): string[] => (entryAt(path)?.isDirectory() ? readdirSync(path) : []);
  rmSync(journalPath(folder), { force: true });
  change();
  for (const name of [...namesIn(folder), ...namesIn(join(folder, 'archive')).map((id) => join('archive', id))])
    if (!entryAt(join(project.dir, name))) rmSync(join(folder, name), { recursive: true, force: true });
}

/** How the journal differs from its copy. One that merely goes further has been written by another Mission, and stands. */
export function journalLoss(project: Project): 'cut short' | 'altered' | undefined {
  const [journal, copy] = [journalPath(project.dir), journalPath(backupFolder(project))];
  if (isLink(project.dir) || !sizeOf(copy) || entryAt(journal)?.isFile() === false) return undefined;
  // The copy is written second and read first, so a commit that is under way never looks like a loss.
  const kept = readFileSync(copy);
  const present = entryAt(journal) ? readFileSync(journal) : Buffer.alloc(0);
  if (!kept.subarray(0, present.length).equals(present.subarray(0, kept.length))) return 'altered';
  return present.length < kept.length ? 'cut short' : undefined;
}

/** Puts the journal back, and any other record that is missing. What stood in the journal's place is kept. */
export function restoreRecords(project: Project, loss: 'cut short' | 'altered'): void {
  attempt(() => {
    hideFromGit(project);
    for (const name of filesIn(backupFolder(project), /^journal\./)) {
      const path = join(ownFolder(project, dirname(name)), basename(name));
      if (!entryAt(path)) copyFileSync(join(backupFolder(project), name), path);
    }
    if (loss === 'altered') keep(project, 'journal.jsonl');
    replaceWith(journalPath(backupFolder(project)), journalPath(project.dir));
  });
}
