import { readFileSync } from 'node:fs';
import { secretsInDotenv } from '../../engine/secrets/dotenv.ts';
import type { Project } from '../project.ts';
import { dotenvFiles, settledStamp, statsOf } from '../workspace/project-folders.ts';

const MAX_BYTES = 1024 * 1024;

/** Windows PowerShell saves UTF-16, and appends it even to a UTF-8 file. Without its zero bytes, ASCII reads the same. */
function textOf(bytes: Buffer): string {
  const isWide = bytes[0] === 0xff && bytes[1] === 0xfe;
  const narrow = bytes.toString().replace(/^[\uFEFF\uFFFD]+|\0/g, '');
  return isWide ? `${new TextDecoder('utf-16le').decode(bytes)}\n${narrow}` : narrow;
}

const known = new Map<string, { stamp?: string; secrets: string[] }>();

function secretsInFile(path: string): string[] {
  const stats = statsOf(path);
  // Opening a named pipe, as password managers mount, would wait for ever.
  if (!stats?.isFile() || stats.size > MAX_BYTES) return [];
  const stamp = settledStamp(stats);
  const before = known.get(path);
  if (stamp && stamp === before?.stamp) return before.secrets;
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch {
    // Gone, or closed to us and so to the checks as well.
    return [];
  }
  const secrets = secretsInDotenv(textOf(bytes));
  known.set(path, { stamp, secrets });
  return secrets;
}

/** The secret values in the project's dotenv files as they are now, ignored or not. */
export const dotenvSecrets = ({ root, store }: Pick<Project, 'root' | 'store'>): string[] => [
  ...new Set(dotenvFiles(root, store).flatMap(secretsInFile)),
];
