import { posix } from 'node:path';
import { lineAt, placesOfName, usesOf, wordsOfName } from '../proof/signs/name-uses.ts';
import { lineBefore, type SourceText, textAfter, textBefore } from '../proof/signs/source-text.ts';
import type { Demand } from './demands.ts';

const HISTORY = /(?:^|\/)(?:migrat\w*|versions|legacy|compat\w*|deprecated)[/.]/i;
const ON_PURPOSE = /deprecat|legacy|compat|\balias|\bold\b|renamed|removed|no longer|migrat/i;
const DECLARES = /\b(?:function|def|func(?: \([^()]*\))?|class|type|const|let|var|fn) $/;
const NEARBY_CHARS = 160;

/** A record of the past must go on using old names. */
export const mayKeepOldNames = (path: string): boolean => HISTORY.test(path);

/**
 * The places that still use a name which was to go. `files` are the source files that have it now, and `before` are
 * those that the mission changed, as they were.
 */
export function usesLeft({ name, renamedTo }: Demand, files: SourceText[], before: SourceText[]): string[] {
  const uses = (file: SourceText): number[] => usesOf(file, name);
  const countNow = new Map(files.map((file) => [file.path, uses(file).length]));
  const cleared = before.filter((file) => uses(file).length > (countNow.get(file.path) ?? 0));
  const isOnPurpose = ({ text, bare }: SourceText, at: number): boolean => {
    const near = (whole: string): string => textBefore(whole, at, NEARBY_CHARS) + textAfter(whole, at, NEARBY_CHARS);
    return ON_PURPOSE.test(near(text)) || (!!renamedTo && placesOfName(near(bare), renamedTo).length > 0);
  };
  const declares = (file: SourceText): boolean => uses(file).some((at) => DECLARES.test(lineBefore(file.code, at)));
  let left = files.filter((file) => uses(file).length > 0 && !uses(file).some((at) => isOnPurpose(file, at)));
  if (cleared.length) {
    // What is still declared is a namesake, and its uses can't be told from those of the name that went.
    if (files.some(declares)) return [];
    // A word, a flag or a function may be another library's too, so it counts only where a file that lost it is loaded.
    if (name.startsWith('--') || wordsOfName(name).length < 2 || cleared.some(declares)) {
      if (cleared.some(({ path }) => countNow.get(path))) return [];
      const modules = cleared.map(({ path }) => posix.parse(path).name);
      const isOfAnotherModule = ({ code }: SourceText, at: number): boolean => {
        const owner = /(?:^|\W)(\w+)\.$/.exec(lineBefore(code, at))?.[1];
        return !!owner && !modules.includes(owner) && placesOfName(code, `import ${owner}`).length > 0;
      };
      left = left
        .filter(({ bare }) => modules.some((module) => placesOfName(bare, module).length > 0))
        .filter((file) => !uses(file).every((at) => isOfAnotherModule(file, at)));
    }
  }
  return left.map((file) => `${file.path}:${lineAt(file, uses(file)[0] ?? 0)}`);
}
