// Intl.Segmenter would not end a sentence before a lower-case word, splits after "e.g." and inside quotes, and differs
// between versions of Node. Unicode's own list of sentence marks gives the same languages.

/** Every span is bounded, so that an unclosed quote or bracket keeps the time linear. */
const SPAN = '`[^`]{1,300}`|"[^"]{1,300}"|“[^”]{1,300}”|«[^»]{1,300}»|「[^」]{1,300}」|\\([^()]{1,300}\\)';
const SPAN_OR_MARK = new RegExp(`(${SPAN})|\\p{Sentence_Terminal}+["'’”»」)*_]{0,4}`, 'gu');
const ENDS_INSIDE = /\p{Sentence_Terminal}["”»)]$/u;

/** These never end a sentence: "Dr.", "e.g.", and each half of "z. B.". */
const ABBREVIATION =
  /(?:^|[^\p{L}\p{N}._/-])(?:mrs?|ms|dr|prof|sr|sra|jr|st|vs|cf|approx|incl|excl|esp|resp|viz|bzw|ggf|vgl|evtl|inkl|usw|nr|ca|ej|p\. ?ex|напр|см|e\.g|i\.e|\p{L}\. \p{L}|z\.b|d\.h|т\.е)$/iu;
/** These end one only before a capital. */
const MAY_END =
  /(?:\.\.|\s|(?:^|[^\p{L}\p{N}._/-])(?:etc|no|fig|max|min|sec|ver|v|al|inc|ltd|co|ex|pp?|\d{1,2}|(?:\p{L}\.)+\p{L}))$/iu;
const LOOK_AROUND = 12;

function endsSentence(text: string, from: number, to: number, isSpan: boolean): boolean {
  const [mark, after] = [text.slice(from, to), text.slice(to, to + LOOK_AROUND)];
  const beforeCapital = /^\s+[¿¡]?[\p{Lu}\p{Lo}]/u.test(after);
  if (isSpan) return beforeCapital && ENDS_INSIDE.test(mark);
  // Scripts with marks of their own need no space after one. File names, versions and addresses have none.
  if (!/^[.!?．]/.test(mark)) return true;
  if (!/^\s/.test(after)) return false;
  const before = text.slice(Math.max(0, from - LOOK_AROUND), from);
  if (!mark.startsWith('.')) return beforeCapital || /\S$/.test(before);
  const isFirstHalf = /(?:^|\s)\p{L}$/u.test(before) && /^ \p{L}\./u.test(after);
  if (isFirstHalf || ABBREVIATION.test(before)) return false;
  return beforeCapital || !(mark.startsWith('..') || MAY_END.test(before));
}

/** The sentences of one paragraph or list item, word for word. */
export function sentencesIn(text: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  for (const { 0: found, 1: span, index } of text.matchAll(SPAN_OR_MARK)) {
    const end = index + found.length;
    if (!endsSentence(text, index, end, span !== undefined)) continue;
    sentences.push(text.slice(start, end));
    start = end;
  }
  return [...sentences, text.slice(start)].map((sentence) => sentence.trim()).filter(Boolean);
}
