import { constants } from 'node:fs';
import { cp, lstat, readlink, symlink } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** The project's settings are part of the repository; a mission's records are not. */
const isRecord = (path: string): boolean =>
  /^\.mission\/(?!config\.json$|\.gitignore$)/.test(path.replaceAll(sep, '/'));

/**
 * Copies a repository whole: history, uncommitted and ignored files. A link into the repository is made to point into
 * the copy, or a write through it would reach the original.
 */
export async function copyRepository(from: string, to: string, signal: AbortSignal): Promise<void> {
  const links: [target: string, path: string][] = [];
  const filter = async (source: string, copy: string): Promise<boolean> => {
    signal.throwIfAborted();
    if (isRecord(relative(from, source))) return false;
    const stats = await lstat(source);
    if (!stats.isSymbolicLink()) return stats.isFile() || stats.isDirectory();
    const written = await readlink(source);
    const target = resolve(dirname(source), written);
    const inside = `${target}${sep}`.startsWith(`${from}${sep}`);
    const moved = relative(dirname(copy), join(to, relative(from, target))) || '.';
    links.push([inside ? (isAbsolute(written) ? moved : written) : target, copy]);
    return false;
  };
  await cp(from, to, { recursive: true, preserveTimestamps: true, mode: constants.COPYFILE_FICLONE, filter });
  for (const [target, path] of links) await symlink(target, path);
}
