import {
  constants,
  copyFileSync,
  readFileSync,
  readlinkSync,
  rmSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { onDisk, type RawPath, rawPath, readable } from '../git/git.ts';
import { type Move, recordsPaths, relocated, relocatedLink } from './relocate.ts';

const MAX_REWRITTEN_BYTES = 16 * 1024 * 1024;

export function writeLink(move: Move, path: RawPath, target: string): void {
  const moved = relocatedLink(readable(path), target, move);
  if (moved !== undefined) symlinkSync(moved, onDisk(move.folder, path));
}

/** Copies one of the project's files or links, so that it does not lead back. Never a hard link, which a build writes through. */
export function copyEntry(move: Move, path: RawPath, stats: Stats): void {
  const [from, to] = [onDisk(move.root, path), onDisk(move.folder, path)];
  if (stats.isSymbolicLink()) {
    writeLink(move, path, readlinkSync(from));
    return;
  }
  copyFileSync(from, to, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
  if (stats.size > MAX_REWRITTEN_BYTES || !recordsPaths(path)) return;
  const text = readFileSync(to, 'latin1');
  const moved = text.includes('\0')
    ? text
    : relocated(text, { root: rawPath(move.root), folder: rawPath(move.folder) });
  if (moved === text) return;
  // It may be read-only.
  rmSync(to);
  writeFileSync(to, moved, { encoding: 'latin1', mode: stats.mode });
}
