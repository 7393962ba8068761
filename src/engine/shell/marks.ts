// Expanded text carries what can't be spelt out as Unicode noncharacters, so that it survives joining and re-parsing.

/** Some text that is not known before the command runs. */
export const UNKNOWN = '\uFDD0';
/** In a path: any run of characters within one name. Every file that fits is meant. */
export const EVERY_NAME = '\uFDD1';
/** In a path, as a whole segment: folders to any depth. */
export const EVERY_FOLDER = '\uFDD2';
/** Unknown text that came from the network. */
export const DOWNLOAD = '\uFDD3';
/** Unknown text that came from git's history: an old version of a file, or a patch that leads back to it. */
export const HISTORY = '\uFDD4';

export const MARKS = /[\uFDD0-\uFDD4]+/g;

export const isExact = (text: string): boolean => text.search(MARKS) < 0;
export const isVague = (text: string): boolean => /[\uFDD0\uFDD3\uFDD4]/.test(text);
export const knownStart = (text: string): string => text.split(MARKS, 1)[0] ?? '';

/** Turns "every file that fits" into "some file that fits". */
export const loosened = (text: string): string =>
  text.replaceAll(`${EVERY_FOLDER}/`, UNKNOWN).replaceAll(EVERY_NAME, UNKNOWN);

/** One text that stands for any one of several. */
export function oneOf(texts: string[]): string {
  const [first = UNKNOWN] = texts;
  if (texts.some((text) => text.includes(DOWNLOAD))) return DOWNLOAD;
  if (texts.every((text) => text === first)) return loosened(first);
  let shared = 0;
  while (texts.every((text) => text[shared] === first[shared])) shared++;
  return loosened(first.slice(0, shared)) + UNKNOWN;
}

/** Marks a glob that a program expands itself, such as a quoted argument of `find -name` or of a formatter. */
export const markedGlob = (glob: string): string =>
  glob
    .replace(/(?<=^|\/)\*\*(?=\/)/g, EVERY_FOLDER)
    .replace(/\*+/g, EVERY_NAME)
    .replace(/\?|\{[^{}]*\}/g, UNKNOWN);
