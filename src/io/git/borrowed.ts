import { join } from 'node:path';
import { readScratch, writeScratch } from '../files/scratch-file.ts';

export type Borrowed = {
  /** The project's own folder of git objects. */
  objects: string;
  /** Set while new snapshots name content that only this commit has. */
  commit?: string;
  /** The snapshot that the mission started with. Later ones borrow nothing that it does not. */
  tree?: string;
};

const notePath = (gitDir: string): string => join(gitDir, 'borrowed.json');

export const borrowedBy = (gitDir: string): Borrowed | undefined => readScratch(notePath(gitDir));

export function noteBorrowed(gitDir: string, borrowed: Borrowed): void {
  if (!writeScratch(notePath(gitDir), borrowed)) throw new Error(`Could not write ${notePath(gitDir)}.`);
}

/** A command that writes would skip any object that the project has, committed or not, and touch the project's copy. */
const READERS = new Set(['cat-file', 'checkout-index', 'diff-tree', 'grep', 'ls-tree', 'rev-list']);

/** Quoted, since a colon would otherwise end the path. */
export function alternatesFor(gitDir: string, [command = '']: string[], objects?: string): string | undefined {
  const folder = objects ?? (READERS.has(command) ? borrowedBy(gitDir)?.objects : undefined);
  return folder && `"${folder.replace(/["\\]/g, '\\$&')}"`;
}
