import { join } from 'node:path';
import { readScratch, writeScratch } from '../../io/files/scratch-file.ts';
import { fileSafe } from '../../io/host/markers.ts';
import type { Project } from '../../io/project.ts';

/** What is remembered of one caller between its tool calls. */
export type Memo = {
  /** Tool calls since its last reminder. */
  calls: number;
  told?: string;
  /** How far the session's transcript has been searched for a queued exit. */
  offset: number;
  modelSeen?: boolean;
};

export const memoFolder = (project: Project): string => join(project.store, 'callers');

export const readMemo = (project: Project, caller: string): Memo =>
  readScratch(join(memoFolder(project), fileSafe(caller))) ?? { calls: 0, offset: 0 };

export const writeMemo = (project: Project, caller: string, memo: Memo): boolean =>
  writeScratch(join(memoFolder(project), fileSafe(caller)), memo);
