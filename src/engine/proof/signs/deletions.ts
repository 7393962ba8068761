import { posix } from 'node:path';
import { isToolOutput } from '../../ecosystems/file-kinds.ts';
import { inFiles } from '../../ecosystems/globs.ts';
import { isLockFile } from '../../ecosystems/lock-files.ts';
import { listed } from '../../wording.ts';
import type { Finding } from '../examination.ts';
import type { Versions } from './find.ts';
import { hasName, sentencesIn } from './words.ts';

const REMOVES =
  /\b(?:remov|delet|drop|replac|retir|migrat|merg|inlin|consolidat|renam|rewrit|convert|switch|clean|prun|revert|get rid)/i;
const UNNAMED = /\b(?:unused|dead|obsolete|stale|leftover|duplicated?|revert)\b/i;
const SAYS_NOTHING = /^(?:src|lib|app|pkg|internal|index|main|mod|init|the|and|for|to|of|in)$/;

const OLD_PACKAGING = /(?<=^|\/)(?:setup\.(?:py|cfg)|MANIFEST\.in)$/;

const stemOf = (path: string): string => posix.basename(path).replace(/(?<=.)\.[^.]*$/, '');
const linesOf = (text = ''): string[] =>
  text
    .split('\n')
    .map((line) => line.replace(/\s+|^\s*export /g, ''))
    .filter((line) => /[\p{L}\p{N}]/u.test(line));

/** The names of files that a text refers to, in an import or a path, less their extensions. */
const referencesIn = (text = ''): string[] =>
  [...text.matchAll(/(?:\/|\b(?:from|import) [\w.]{0,100}?)([\w-]+)(?=\.\w+\b(?!\.)|['"]| import\b|$)/gm)].map(
    ([, name]) => name ?? '',
  );

/** The deleted files that the same change neither moved nor replaced. */
export function simplyDeleted(files: Versions[]): string[] {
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
  const edited = files.filter(({ before, after }) => after !== undefined && before !== after);
  // A file that only lost lines has put nothing in the other's place.
  const rewritten = edited.filter(({ after }) => linesOf(after).some((line) => arrived.has(line)));
  const released = new Set(
    rewritten.flatMap(({ before, after }) => {
      const kept = new Set(referencesIn(after));
      return referencesIn(before).filter((name) => !kept.has(name));
    }),
  );
  const editedPaths = new Set(edited.map(({ path }) => path));
  const isReplaced = ({ path }: Versions): boolean =>
    released.has(stemOf(path)) || editedPaths.has(path.replace(OLD_PACKAGING, 'pyproject.toml'));
  return deleted.filter((file) => !isMoved(file) && !isReplaced(file)).map(({ path }) => path);
}

/** Whether a feature's `files`, or the words of the plan and the person, account for the file's going. */
export function mayDelete(path: string, files: string[], words: string): boolean {
  if (inFiles(path, files) || isLockFile(path) || isToolOutput(path) || /\.(?:git)?keep$/.test(path)) return true;
  if (
    hasName(words, posix.basename(path)) ||
    hasName(words, `${posix.dirname(path)}/`.replace(/^(?:\.|src|lib)\/$/, path))
  )
    return true;
  if (stemOf(path).length > 3 && !SAYS_NOTHING.test(stemOf(path)) && hasName(words, stemOf(path))) return true;
  const parts = posix
    .join(posix.dirname(path), stemOf(path))
    .split(/[^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})/u)
    .map((part) => part.toLowerCase().replace(/(?<=...)s$/, ''))
    .filter((part) => part.length > 1 && !SAYS_NOTHING.test(part));
  return sentencesIn(words.toLowerCase()).some(
    (sentence) =>
      REMOVES.test(sentence) &&
      (UNNAMED.test(sentence) ||
        parts.some((part) => (part.length > 2 ? sentence.includes(part) : hasName(sentence, part)))),
  );
}

export const deletedFinding = (paths: string[], feature?: string): Finding => ({
  kind: 'deleted-file',
  feature,
  text: `Deleted, though neither the task nor the plan asks for it: ${listed(paths)}.`,
  remedy:
    'Put each file back as it was; `git show HEAD:<path>` prints the last committed one. If your feature does need it gone, leave it, and say why in your summary.',
});
