import { stripVTControlCharacters } from 'node:util';

/** Text that is safe to print: no escape codes, control characters or direction overrides. Line breaks stay. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '');
}
