import type { Question } from '../../journal/events.ts';

const YES = /^(?:yes|yep|yeah|y|ok|okay|(?:i )?approved?|lgtm|looks good|ship it|do it)$/;
const GO_ON = /^(?:continue|go|go on|go ahead|carry on|keep going|proceed|resume|finish)$/;

/** The phrases of a short reply, less its courtesies: "Yes, go ahead please!" is `yes` and `go ahead`. */
export const phrasesIn = (text: string): string[] =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\b(?:please|thanks|thank you)\b|["'`“”‘’*]/g, ',')
    .split(/[,;!。\n]|\.(?!\S)|(?<=^\s*(?:yes|ok|okay)) /)
    .map((phrase) => phrase.trim().replace(/\s+/g, ' '))
    .filter(Boolean);

const consistsOf = (text: string, ...known: RegExp[]): boolean => {
  const phrases = phrasesIn(text);
  return phrases.length > 0 && phrases.every((phrase) => known.some((pattern) => pattern.test(phrase)));
};

export const goesOn = (text: string): boolean =>
  consistsOf(text, YES, GO_ON) && phrasesIn(text).some((phrase) => GO_ON.test(phrase));

/** The answers that close a question. The orchestrator's own has none: any words answer it. */
export function choicesOf({ kind, options, paths }: Question): string[] {
  if (options || kind === 'model') return options ?? [];
  if (kind === 'not-mine' && paths) return ['yes', 'output'];
  return kind === 'loop' || kind === 'stuck' ? ['yes', 'skip'] : ['yes'];
}

/**
 * The choice that these words make, if any. Nobody can list the ways to hesitate, in every language, so a choice counts
 * only when it stands alone or before a colon: "yes", "Left, please", "yes: use Postgres".
 */
export function choiceIn(question: Question, words: string): string | undefined {
  const choices = choicesOf(question);
  const spellings = (choice: string): string[] =>
    choice === 'skip' ? ['skip', 'skip it', `skip ${question.feature}`] : [choice];
  for (const said of [words, words.split(/[:：](?:\s|$)|：/, 1)[0] ?? '']) {
    const heard = phrasesIn(said).join();
    const named =
      choices.find((choice) => choice === said.trim()) ??
      choices.find((choice) => heard && spellings(choice).some((each) => phrasesIn(each).join() === heard));
    if (named) return named;
    // Where the question spells out its options, "continue" does not say which.
    const agrees = consistsOf(said, YES, GO_ON) && !(question.options && consistsOf(said, GO_ON));
    if (agrees && choices.includes('yes')) return 'yes';
  }
  return undefined;
}
