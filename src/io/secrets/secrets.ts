import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprintOf, isFingerprint, maskFingerprint } from '../../engine/secrets/fingerprint.ts';
import { secretsIn, spellings } from '../../engine/secrets/redact.ts';
import { isDistinctive } from '../../engine/secrets/values.ts';
import type { Project } from '../project.ts';
import { dotenvSecrets } from './dotenv.ts';

export { dotenvSecrets };

type Folders = Pick<Project, 'root' | 'store'>;

/** Each costs a pass over every text that is masked. */
const MAX_FINGERPRINTS = 100;

const fingerprintsPath = (project: Folders): string => join(project.store, 'fingerprints');

const fingerprintsAt = (project: Folders): string[] =>
  existsSync(fingerprintsPath(project))
    ? readFileSync(fingerprintsPath(project), 'utf8').split('\n').filter(isFingerprint).slice(-MAX_FINGERPRINTS)
    : [];

/** Has these secrets masked from now on, in every process, without storing them. */
export function remember(project: Project, secrets: string[]): void {
  if (!secrets.length) return;
  const known = fingerprintsAt(project);
  const fresh = spellings(secrets).filter((secret) => known.reduce(maskFingerprint, secret) === secret);
  if (!fresh.length) return;
  const added = fresh.map((secret) => `\n${fingerprintOf(secret, randomBytes(16).toString('hex'))}`);
  mkdirSync(project.store, { recursive: true, mode: 0o700 });
  appendFileSync(fingerprintsPath(project), added.join(''), { mode: 0o600 });
}

/** What `redact` must mask in all that is stored, shown or sent: values, and fingerprints of those that a person gave. */
export const secretsOf = (project: Project): string[] => [
  ...secretsIn(project.env),
  ...dotenvSecrets(project),
  ...fingerprintsAt(project),
];

/** The secrets that keep a file out of snapshots. One that is also a word would keep out ordinary source files. */
export const secretsToWithhold = (project: Folders): string[] => [
  ...dotenvSecrets(project).filter(isDistinctive),
  ...fingerprintsAt(project),
];
