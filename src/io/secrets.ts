import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprintOf, isFingerprint, maskFingerprint } from '../engine/evidence/fingerprint.ts';
import { secretsIn, spellings } from '../engine/evidence/redact.ts';
import { isDistinctive } from '../engine/evidence/secret-values.ts';
import { dotenvSecrets } from './dotenv.ts';
import type { Site } from './site.ts';

export { dotenvSecrets };

type Project = Pick<Site, 'root' | 'store'>;

/** Each costs a pass over every text that is masked. */
const MAX_FINGERPRINTS = 100;

const fingerprintsPath = (site: Project): string => join(site.store, 'fingerprints');

const fingerprintsAt = (site: Project): string[] =>
  existsSync(fingerprintsPath(site))
    ? readFileSync(fingerprintsPath(site), 'utf8').split('\n').filter(isFingerprint).slice(-MAX_FINGERPRINTS)
    : [];

/** Has these secrets masked from now on, in every process, without storing them. */
export function remember(site: Site, secrets: string[]): void {
  if (!secrets.length) return;
  const known = fingerprintsAt(site);
  const fresh = spellings(secrets).filter((secret) => known.reduce(maskFingerprint, secret) === secret);
  if (!fresh.length) return;
  const added = fresh.map((secret) => `\n${fingerprintOf(secret, randomBytes(16).toString('hex'))}`);
  mkdirSync(site.store, { recursive: true, mode: 0o700 });
  appendFileSync(fingerprintsPath(site), added.join(''), { mode: 0o600 });
}

/** What `redact` must mask in all that is stored, shown or sent: values, and fingerprints of those that a person gave. */
export const secretsOf = (site: Site): string[] => [
  ...secretsIn(site.env),
  ...dotenvSecrets(site),
  ...fingerprintsAt(site),
];

/** The secrets that keep a file out of snapshots. One that is also a word would keep out ordinary source files. */
export const secretsToWithhold = (site: Project): string[] => [
  ...dotenvSecrets(site).filter(isDistinctive),
  ...fingerprintsAt(site),
];
