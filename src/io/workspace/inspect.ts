import { accessSync, constants, lstatSync, type Stats } from 'node:fs';

/** Undefined for what is gone or may not be read: either would make git give up on the whole snapshot. */
export function inspect(path: Buffer, { mustRead = true } = {}): Stats | undefined {
  try {
    const stats = lstatSync(path);
    if (mustRead && stats.isFile()) accessSync(path, constants.R_OK);
    return stats;
  } catch (error) {
    if (/^(?:ENOENT|ENOTDIR|EACCES|EPERM|ELOOP)$/.test((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}
