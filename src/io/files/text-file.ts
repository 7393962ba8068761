import { readFileSync, statSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

const MAX_BYTES = 16 * 1024 * 1024;

/** UTF-8, or the UTF-16 that Windows PowerShell saves. */
export const decoded = (bytes: Uint8Array): string => legacyHookDecode(bytes);

/** A file's text, or undefined when there is no such file. Any other trouble throws, with the path and a mend. */
export function readText(path: string, maxBytes = MAX_BYTES): string | undefined {
  try {
    // Looked at before it is opened: opening a named pipe would wait for ever.
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error(`${path} is not a regular file. Name a file, or move this out of the way.`);
    if (stats.size > maxBytes) throw new Error(`${path} is larger than the limit of ${maxBytes} bytes. Shorten it.`);
    const text = decoded(readFileSync(path));
    // A command or a path with a character missing would mean something else.
    if (/[\0\uFFFD]/.test(text)) throw new Error(`${path} has characters that cannot be read. Save it again as UTF-8.`);
    return text;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    throw new Error(`${path} cannot be read (${code}). Check the file and its permissions.`, { cause: error });
  }
}
