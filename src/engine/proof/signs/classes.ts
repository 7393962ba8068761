import type { SourceText } from './source-text.ts';

/** `isBase` says that it is there for other classes to fill, and `isDerived` that it has a base or an interface. */
export type Class = { start: number; isBase: boolean; isDerived: boolean };

const HEADING = /^(?:export |default |public ){0,3}(abstract )?class (\w+)(.*)/gm;
const BASE_NAME = /Base|Abstract|Interface|Protocol|ABC|Mixin|Null|No[oO]?p|Dummy|Fake|Unimplemented/;

/** A file's outermost classes, in order. */
export function classesIn({ code }: SourceText): Class[] {
  const headings = [...code.matchAll(HEADING)];
  const bases = new Set(headings.flatMap(([, , , rest = '']) => rest.match(/\w+/g) ?? []));
  return headings.map(({ index, 1: abstract, 2: name = '', 3: rest = '' }) => ({
    start: index,
    isBase: !!abstract || BASE_NAME.test(name) || /ABC|Protocol/.test(rest) || bases.has(name),
    isDerived: /\(\w|extends|implements/.test(rest),
  }));
}

/** The last class that starts before this place. */
export function classBefore(classes: Class[], place: number): Class | undefined {
  let [low, high] = [0, classes.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((classes[middle]?.start ?? 0) < place) low = middle + 1;
    else high = middle;
  }
  return classes[low - 1];
}
