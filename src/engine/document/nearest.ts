import { distance } from 'fastest-levenshtein';
import { quoted } from './parsed.ts';

const fold = (word: string): string => word.toLowerCase().replace(/[\s_-]/g, '');

/** The name that `word` most likely misspells, if any is close. */
export function nearest(word: string, names: Iterable<string>): string | undefined {
  const typed = fold(word);
  let best: string | undefined;
  let least = Math.min(typed.length < 4 ? 1 : Math.max(2, Math.floor(typed.length / 3)), 4) + 1;
  for (const name of names) {
    const candidate = fold(name);
    if (Math.abs(candidate.length - typed.length) >= least) continue;
    const edits = distance(typed, candidate);
    if (edits < least && edits < candidate.length) [best, least] = [name, edits];
  }
  return best;
}

export function suggestion(word: string, names: Iterable<string>, otherwise: string): string {
  const name = nearest(word, names);
  return name === undefined ? otherwise : `Did you mean ${quoted(name)}?`;
}
