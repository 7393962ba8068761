import { posix } from 'node:path';

/** Where validators keep their evidence, within `.mission/`. */
export const EVIDENCE_FOLDER = 'reports/';

/** The path within `.mission/`, however much of the way there was written. */
export const attachmentPath = (written: string): string =>
  posix.normalize(written.trim().replaceAll('\\', '/')).replace(/^(?:.*\/)?\.mission\//, '');

export const isInEvidenceFolder = (path: string): boolean => posix.normalize(path).startsWith(EVIDENCE_FOLDER);
