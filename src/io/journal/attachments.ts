import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';

const MAX_BYTES_EACH = 4 * 1024 * 1024;
const MAX_BYTES = 24 * 1024 * 1024;

/** Those of these files that are really in the mission's `reports/`, links followed, as far as the limits allow. */
export function readAttachments(folder: string, paths: string[]): Map<string, Buffer> {
  const reports = join(realpathSync(folder), 'reports') + sep;
  const files = new Map<string, Buffer>();
  let room = MAX_BYTES;
  for (const path of new Set(paths)) {
    const real = existsSync(join(folder, path)) ? realpathSync(join(folder, path)) : '';
    const stats = real.startsWith(reports) ? statSync(real) : undefined;
    if (!stats?.isFile() || stats.size > Math.min(MAX_BYTES_EACH, room)) continue;
    room -= stats.size;
    files.set(path, readFileSync(real));
  }
  return files;
}
