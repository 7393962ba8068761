import { ECOSYSTEMS } from './all.ts';

const LOCK_FILES = new Set(ECOSYSTEMS.flatMap(({ lockFiles }) => lockFiles));

/** Whether a package manager writes this file when it installs. */
export const isLockFile = (path: string): boolean => LOCK_FILES.has(path.slice(path.lastIndexOf('/') + 1));
