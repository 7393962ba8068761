import { readFileSync, statSync } from 'node:fs';

const MAX_BYTES = 16 * 1024 * 1024;

/** A UTF-8 file's text, or undefined when there is no such file. Any other trouble throws, with the path and a mend. */
export function readText(path: string, maxBytes = MAX_BYTES): string | undefined {
  try {
    // Looked at before it is opened: opening a named pipe would wait for ever.
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error(`${path} is not a regular file. Name a file, or move this out of the way.`);
    if (stats.size > maxBytes) throw new Error(`${path} is larger than the limit of ${maxBytes} bytes. Shorten it.`);
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    const trouble =
      code === 'ERR_ENCODING_INVALID_ENCODED_DATA'
        ? 'is not UTF-8 text. Save it again as UTF-8.'
        : `cannot be read (${code}). Check the file and its permissions.`;
    throw new Error(`${path} ${trouble}`, { cause: error });
  }
}
