import { sentencesIn } from './contract/sentences.ts';

/** Past this, a text with no full stop is no sentence. */
const LONGEST_SENTENCE = 2000;

/** As many of a text's first sentences as fit in `max`, on one line. The first is kept whole, even if it is longer. */
export function gist(text: string, max: number): string {
  const flat = text.replace(/\s+/g, ' ').trim();
  if (flat.length <= max) return flat;
  const [first = '', ...rest] = sentencesIn(flat.slice(0, max + LONGEST_SENTENCE));
  let kept = first.length > LONGEST_SENTENCE ? first.slice(0, max).toWellFormed() : first;
  for (const sentence of kept === first ? rest : []) {
    if (kept.length + sentence.length >= max) break;
    kept += ` ${sentence}`;
  }
  return kept === flat ? flat : `${kept} […]`;
}

/** As many of a text's first lines as fit in `max`, and the gist of the next. */
export function firstLines(text: string, max: number): string {
  if (text.length <= max) return text;
  const end = text.lastIndexOf('\n', max);
  return end > max / 2
    ? `${text.slice(0, end)}\n[…]`
    : `${text.slice(0, end + 1)}${gist(text.slice(end + 1), max - end)}`;
}

/** Those that fit in `max` characters together, the first having first call on the room. */
export function thoseThatFit(texts: string[], max: number): string[] {
  let room = max;
  return texts.filter(({ length }) => {
    if (length > room) return false;
    room -= length;
    return true;
  });
}
