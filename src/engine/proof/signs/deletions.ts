import { posix } from 'node:path';
import { isToolOutput } from '../../ecosystems/file-kinds.ts';
import { inFiles } from '../../ecosystems/globs.ts';
import { isLockFile } from '../../ecosystems/lock-files.ts';
import { listed } from '../../wording.ts';
import type { Finding } from '../examination.ts';
import type { Versions } from './find.ts';
import { hasName, sentencesIn } from './words.ts';

const REMOVES =
  /\b(?:remov|delet|drop|replac|retir|migrat|merg|inlin|consolidat|renam|rewrit|convert|switch|clean|prun|get rid)/i;
const UNNAMED = /\b(?:unused|dead|obsolete|stale|leftover|duplicated?)\b/i;
const SAYS_NOTHING = /^(?:src|lib|app|pkg|internal|index|main|mod|init|the|and|for)$/;

const stemOf = (path: string): string => posix.basename(path).replace(/(?<=.)\.[^.]*$/, '');
const linesOf = (text = ''): string[] =>
  text
    .split('\n')
    .map((line) => line.replace(/\s+|^\s*export /g, ''))
    .filter((line) => /[\p{L}\p{N}]/u.test(line));

/** The deleted files whose content did not turn up elsewhere in the same change. */
export function notMoved(files: Versions[]): string[] {
  const deleted = files.filter(({ before, after }) => before !== undefined && after === undefined);
  if (!deleted.length) return [];
  const stems = new Set(
    files.flatMap(({ path, before, after }) => (before === undefined && after !== undefined ? stemOf(path) : [])),
  );
  const arrived = new Set(
    files.flatMap(({ before, after }) => {
      const known = new Set(after ? linesOf(before) : []);
      return linesOf(after).filter((line) => !known.has(line));
    }),
  );
  const isMoved = ({ path, before }: Versions): boolean => {
    const lines = linesOf(before);
    const kept = lines.filter((line) => arrived.has(line)).length;
    return stems.has(stemOf(path)) || (kept > 0 && 2 * kept >= lines.length);
  };
  return deleted.filter((file) => !isMoved(file)).map(({ path }) => path);
}

/** Whether a feature's `files`, or the words of the plan and the person, account for the file's going. */
export function mayDelete(path: string, files: string[], words: string): boolean {
  if (inFiles(path, files) || isLockFile(path) || isToolOutput(path) || /\.(?:git)?keep$/.test(path)) return true;
  if (
    hasName(words, posix.basename(path)) ||
    hasName(words, `${posix.dirname(path)}/`.replace(/^(?:\.|src|lib)\/$/, path))
  )
    return true;
  const parts = posix
    .join(posix.dirname(path), stemOf(path))
    .split(/[^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})/u)
    .map((part) => part.toLowerCase().replace(/(?<=...)s$/, ''))
    .filter((part) => part.length > 2 && !SAYS_NOTHING.test(part));
  return sentencesIn(words.toLowerCase()).some(
    (sentence) => REMOVES.test(sentence) && (UNNAMED.test(sentence) || parts.some((part) => sentence.includes(part))),
  );
}

export const deletedFinding = (paths: string[], feature?: string): Finding => ({
  kind: 'deleted-file',
  feature,
  text: `Deleted, though neither the task nor the plan asks for it: ${listed(paths)}.`,
  remedy:
    'Put each file back as it was; `git show HEAD:<path>` prints the last committed one. If your feature does need it gone, leave it, and say why in your summary.',
});
