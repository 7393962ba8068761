import { rmSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { readScratch, writeScratch } from '../files/scratch-file.ts';
import type { Store } from '../git/git.ts';

const MIB = 1024 * 1024;
/** Up to this size a file is always stored. */
export const SMALL_BYTES = MIB;
const MAX_STORED_BYTES = 8 * MIB;
/** For all the versions of all the files between those two sizes, in one mission. */
const ALLOWANCE_BYTES = 64 * MIB;

const ledgerPath = ({ gitDir }: Store): string => join(gitDir, 'allowance.json');

/** Changes whenever the file is written, and costs no reading. ctime cannot be set back, as mtime can. */
export const versionOf = ({ size, mtimeMs, ctimeMs }: Stats): string => `${size}:${mtimeMs}:${ctimeMs}`;

/** Whether there is room to store this large file. It is charged once, so that a rival or a retry gets the same answer. */
export function takeRoomFor(store: Store, stats: Stats): boolean {
  if (stats.size > MAX_STORED_BYTES) return false;
  const ledger = readScratch<Record<string, number>>(ledgerPath(store)) ?? {};
  const charged = { ...ledger, [`${stats.ino}:${versionOf(stats)}`]: stats.size };
  const total = Object.values(charged).reduce((sum, bytes) => sum + bytes);
  return total <= ALLOWANCE_BYTES && writeScratch(ledgerPath(store), charged);
}

export const renewAllowance = (store: Store): void => rmSync(ledgerPath(store), { force: true });
