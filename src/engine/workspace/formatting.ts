import type { Parts, Versions } from '../ecosystems/inline-tests.ts';
import type { Formatting } from '../guard/formatting.ts';
import { textHash } from '../text-hash.ts';

/** A command with a formatter in it that has been allowed, and the tree before it ran. */
export type FormatterRun = Formatting & { tree: string };

/** A formatter turned one part of a file with inline tests into another. Each is a hash. */
export type Rewrite = [from: string, to: string];

const IMPORT =
  /^[ \t]*(?:(?:pub )?use\s[^;]*;|(?:from \S+ )?import\s(?:type )?(?:\([^)]*\)|\{[^}]*\})?.*|(?:using|#include)\s.*)/gm;
/** A word, or a sign other than those that formatters add and drop. */
const KEPT = /[\p{L}\p{N}_]+|[^\s,;(){}'"\\]/gu;

function essenceOf(text: string): string {
  const imported = new Set(text.match(IMPORT)?.flatMap((statement) => statement.match(KEPT) ?? []));
  const rest = text.replace(IMPORT, '').match(KEPT) ?? [];
  return [...[...imported].sort(), '\n', ...rest.map((word) => (/^\d/.test(word) ? word.toLowerCase() : word))].join(
    ' ',
  );
}

/** Whether two texts differ only in spacing, quotes, brackets, separators and the order of imports. */
export const differOnlyInLayout = (before: string, after: string): boolean => essenceOf(before) === essenceOf(after);

/** The rewrites that a formatter made of a file's parts. Unless it ran `alone`, only those of layout count. */
export function rewritesIn({ before, after }: Versions, alone: boolean): Rewrite[] {
  if (before.modules.length !== after.modules.length) return [];
  const later = [after.source, ...after.modules];
  return [before.source, ...before.modules].flatMap((from, at): Rewrite[] => {
    const to = later[at] ?? '';
    return from !== to && (alone || differOnlyInLayout(from, to)) ? [[textHash(from), textHash(to)]] : [];
  });
}

/** Versions whose parts compare as equal when only formatters have come between them. */
export function asFormatted({ before, after }: Versions, rewrites: Rewrite[]): Versions {
  const latest = (text: string): string =>
    rewrites.reduce((now, [from, to]) => (now === from ? to : now), textHash(text));
  const hashed = ({ source, modules }: Parts): Parts => ({ source: latest(source), modules: modules.map(latest) });
  return { before: hashed(before), after: hashed(after) };
}
