import { join } from 'node:path';
import { fileSafe } from '../io/markers.ts';
import { readScratch, writeScratch } from '../io/scratch-file.ts';
import type { Site } from '../io/site.ts';

/** What is remembered of one caller between its tool calls. */
export type Memo = {
  /** Tool calls since its last reminder. */
  calls: number;
  told?: string;
  /** How far the session's transcript has been searched for a queued exit. */
  offset: number;
  modelSeen?: boolean;
};

export const memoFolder = (site: Site): string => join(site.store, 'callers');

export const readMemo = (site: Site, caller: string): Memo =>
  readScratch(join(memoFolder(site), fileSafe(caller))) ?? { calls: 0, offset: 0 };

export const writeMemo = (site: Site, caller: string, memo: Memo): boolean =>
  writeScratch(join(memoFolder(site), fileSafe(caller)), memo);
