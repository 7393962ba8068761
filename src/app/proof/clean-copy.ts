import type { AtGate, Examiner, Work } from './examiner.ts';

export const examineIgnoredFiles: Examiner<AtGate> = async () => [];

export const examineCleanCopy: Examiner<Work> = async () => [];
