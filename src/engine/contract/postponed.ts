import type { Lease } from '../mission/state/agents.ts';
import { type Feature, featuresOf, isCompleted, isImplemented, isSettled } from '../mission/state/feature.ts';
import type { Mission } from '../mission/state/mission.ts';
import type { Finding } from '../proof/examination.ts';
import { hasName, personsWords, plannedWords, sentencesIn } from '../proof/signs/words.ts';
import { oneLine } from '../wording.ts';
import { fixOf } from './fixes.ts';

const BUILT = 'implemented|included|supported|handled|done|wired(?: up| in)?|hooked up|added|built|finished';
const POSTPONES = new RegExp(
  [
    String.raw`(?:(?:is|are)(?: still)?(?: not|n['’]t)|ha(?:s|ve)(?: not|n['’]t)(?: been)?)(?: yet)? (?:${BUILT})\b`,
    String.raw`\bnot yet (?:${BUILT})\b|(?:\bnot|n['’]t) yet\b|(?:\bnot|n['’]t)(?= [^,]{1,60} yet$)`,
    String.raw`\b(?:did(?: not|n['’]t)) (?:implement|get to|finish)\b`,
    String.raw`\b(?:for|as|to|in) (?:an? |the )?(?:follow[- ]?up|future (?:work|change|PR)|later (?:change|pass|PR)|TODO)\b`,
    String.raw`\b(?:for later|(?:come|added|done|follow) later|postponed|remains? to be|still to do|still (?:needs? to be|missing))\b`,
    String.raw`\b(?:skipped|omitted|left out|stubbed)\b(?=.{0,60}\bfor now)|^\W*(?:TODO|not implemented|remaining work):`,
  ].join('|'),
  'i',
);
/** Tests are the validator's to write, and the rest describes the past or what the product does. */
const NOT_OF_THE_WORK =
  /\b(?:tests?|tested|validator|nothing|previously|before|was|were|now that|if|when|errors?|throws?|raises?|rejects?|(?:next|later|another|other) feature)\b|\b(?:that|which|who) (?:is|are|ha(?:s|ve)|do(?:es)?)(?: not|n['’]t)/i;
const EXCLUDES = /n['’]t\b|\b(?:not|no|never|without|later|follow[- ]?up|out of scope|skip|leave)\b/i;
const FILLER = new Set(
  'the and but for are has have been will can not does yet still now left leave leaving this that its their part also only with implement support handling work'.split(
    ' ',
  ),
);
const STEM_CHARS = 5;
const SUMMARY_CHARS = 4000;

const stemsIn = (text: string): string[] =>
  (text.toLowerCase().match(/\p{L}{3,}/gu) ?? [])
    .filter((word) => !FILLER.has(word))
    .map((word) => word.replace(/(?<=...)(?:ing|ed|es|e|s)$/, '').slice(0, STEM_CHARS));

/** One word in common may be only the feature's subject, as "cart" is in "sharing a cart". */
function speaksOf(words: string, stems: string[]): boolean {
  const known = new Set(stemsIn(words));
  return stems.filter((stem) => known.has(stem)).length * 2 > stems.length;
}

/** The clauses that put something off, each with the stems of what that is. */
function postponements(summary: string): { quote: string; stems: string[] }[] {
  const unquoted = summary.slice(0, SUMMARY_CHARS).replace(/"[^"\n]*"/g, '…');
  return sentencesIn(unquoted).flatMap((sentence, at, all) => {
    const clause = sentence.split(/,? but |, (?:and|though|so) | [-–—] /).find((each) => POSTPONES.test(each));
    if (!clause || NOT_OF_THE_WORK.test(clause)) return [];
    const stems = stemsIn(clause.replace(new RegExp(POSTPONES, 'gi'), ' '));
    return { quote: `${sentence}${/^\W*left\b/i.test(all[at + 1] ?? '') ? `; ${all[at + 1]}` : ''}`, stems };
  });
}

/** The features that no worker has built yet, besides this agent's. */
export const featuresToCome = (m: Mission, lease: Lease): Feature[] =>
  m.features.filter(
    (feature) =>
      feature.spec.kind === 'work' &&
      !lease.features.includes(feature.spec.id) &&
      !isSettled(feature) &&
      !isImplemented(feature),
  );

const FINISH_IT =
  'Build that part now: no other feature will. If you cannot, hand off "blocked" and say why. If the feature does not ask for it, say so in your summary.';

/** The parts of its own features that a worker's summary leaves for later. */
export function postponedIn(m: Mission, lease: Lease, summary: string): Finding[] {
  const others = featuresToCome(m, lease);
  const own = featuresOf(m, lease.features);
  const covered = ({ spec }: Feature): string[] =>
    m.contract.statements.flatMap(({ id, text }, _, all) =>
      all.length === 1 || spec.covers?.includes(id) ? text : [],
    );
  const exclusions = sentencesIn(
    [personsWords(m), ...m.conversation.said.map(({ text }) => text), plannedWords(own)].join('\n'),
  )
    .flatMap((sentence) => sentence.split(/,? but |, /))
    .filter((clause) => EXCLUDES.test(clause));
  return postponements(summary).flatMap(({ quote, stems }) => {
    const isAnothers = others.some((other) => hasName(quote, other.spec.id) || speaksOf(plannedWords([other]), stems));
    if (isAnothers || exclusions.some((clause) => speaksOf(clause, stems))) return [];
    const isShared = (text: string): boolean => others.some((other) => covered(other).includes(text));
    const feature = own.find((each) =>
      speaksOf([plannedWords([each]), ...covered(each).filter((text) => !isShared(text))].join('\n'), stems),
    );
    const text = `Its worker handed it off as done, and wrote: “${oneLine(quote, 200)}”`;
    return feature ? { kind: 'left-for-later', feature: feature.spec.id, text, remedy: FINISH_IT } : [];
  });
}

/** The features that a fix has since finished, and whose workers' words are therefore out of date. */
export const finishedByFixes = (m: Mission): Feature[] =>
  m.features.filter(({ spec }) =>
    (spec.covers ?? m.contract.statements.map(({ id }) => id)).some((id) => {
      const fix = fixOf(m, id);
      return !!fix && fix.spec !== spec && isCompleted(fix);
    }),
  );
