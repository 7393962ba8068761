import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** Changes whenever the file does. ctime cannot be set back, as mtime can. */
export function stampOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.ino}:${stats.size}:${stats.ctimeMs}` : 'none';
  } catch (error) {
    // Whoever reads the file reports the fault; a stamp only has to change when it is mended.
    const { code = 'unreadable' } = error as NodeJS.ErrnoException;
    return code === 'ENOTDIR' ? 'none' : code;
  }
}

/** For caches that the engine alone writes and can always make again, so one that can't be read is simply absent. */
export function readScratch<T>(path: string): T | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}

/** A cache that can't be written costs only time. write-file-atomic is not used, since every tool call would load it. */
export function writeScratch(path: string, value: unknown): boolean {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(`${path}.${process.pid}`, JSON.stringify(value));
    renameSync(`${path}.${process.pid}`, path);
    return true;
  } catch {
    return false;
  }
}
