import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Outside the store, which may never hold the plain hash of a file with a secret. */
export async function withScratchIndex<T>(bytes: Buffer, use: (index: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'mission-index-'));
  const index = join(folder, 'index');
  try {
    writeFileSync(index, bytes);
    return await use(index);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
