import { secretsIn } from '../engine/evidence/redact.ts';
import { dotenvSecrets } from './dotenv.ts';
import type { Site } from './site.ts';

export { dotenvSecrets };

/** The values to mask in all that is stored, shown or sent. */
export const secretsOf = (site: Site): string[] => [...secretsIn(site.env), ...dotenvSecrets(site)];
