import { splitTests } from '../../ecosystems/inline-tests.ts';
import { codeLinesOf, wordsOf } from '../mutants/code-lines.ts';
import { type LineEdit, mutantsOf } from '../mutants/mutants.ts';
import { hunksBetween } from './line-diff.ts';
import type { ChangedFile } from './take-out.ts';

function isWithin(part: string[], whole: string[]): boolean {
  let found = 0;
  for (const word of whole) if (word === part[found]) found++;
  return found === part.length;
}

/** `remarks` are comments, types, markup and layout. */
export function natureOf(file: ChangedFile): 'remarks' | 'removal' | 'code' {
  const wordsIn = (text: string): string[] => wordsOf(file.path, splitTests(file.path, text).source);
  const [now, before] = [wordsIn(file.text), wordsIn(file.without ?? '')];
  if (!isWithin(now, before)) return 'code';
  if (now.length === before.length) return 'remarks';
  // To drop a `!` or a `+ 1` from a line is to write a new one.
  return mutantsOf([file], 1).length ? 'code' : 'removal';
}

/** Whether two versions of a test differ only in what they import, as they must when a refactor moves a file. */
export function onlyImportsDiffer(path: string, a: string, b: string): boolean {
  const logicOf = (text: string): string =>
    wordsOf(
      path,
      text,
      codeLinesOf(path, text).filter(({ role }) => role === 'logic'),
    ).join(' ');
  return logicOf(a) === logicOf(b);
}

/** The first line of code that taking the change out would alter. */
export function firstUndone({ path, text, without }: ChangedFile): LineEdit | undefined {
  const [now, before] = [text.split('\n'), (without ?? '').split('\n')];
  const logic = codeLinesOf(path, splitTests(path, text).source).filter(({ role }) => role === 'logic');
  for (const { from, to, start, end } of hunksBetween(now, before)) {
    const at = logic.find(({ line }) => from <= line && line < to)?.line;
    if (at !== undefined)
      return { path, line: at + 1, before: now[at] ?? '', after: before.slice(start, end)[at - from] ?? '' };
  }
  return undefined;
}
