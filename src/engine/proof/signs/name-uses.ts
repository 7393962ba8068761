import { lineBefore, type SourceText } from './source-text.ts';

const isWordCharacter = (character = ''): boolean => /\w/.test(character);

/** Where the text has exactly this name, and not as part of a longer one. */
export function placesOfName(text: string, name: string): number[] {
  const places: number[] = [];
  for (let at = name ? text.indexOf(name) : -1; at >= 0; at = text.indexOf(name, at + name.length))
    if (!isWordCharacter(text[at - 1]) && !isWordCharacter(text[at + name.length])) places.push(at);
  return places;
}

export const isQuoted = ({ bare }: SourceText, at: number, name: string): boolean =>
  /['"`]/.test(bare[at - 1] ?? '') && bare[at - 1] === bare[at + name.length];

function isInterpolated({ bare }: SourceText, at: number): boolean {
  const before = lineBefore(bare, at);
  return before.lastIndexOf('{') > before.lastIndexOf('}');
}

/** Where code uses the name: as an identifier, as a whole string such as a key, or within a string's braces. */
export const usesOf = (source: SourceText, name: string): number[] =>
  placesOfName(source.bare, name).filter(
    (at) => source.code[at] !== ' ' || isQuoted(source, at, name) || isInterpolated(source, at),
  );

export const lineAt = ({ text }: SourceText, at: number): number => text.slice(0, at).split('\n').length;

/** The words of a name in lower case, however they are joined. */
export const wordsOfName = (name: string): string[] =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? [];

/** The same for `--dry-run`, `dryRun` and `DRY_RUN`. */
export const inAnySpelling = (text: string): string => text.toLowerCase().replace(/[-_]/g, '');
