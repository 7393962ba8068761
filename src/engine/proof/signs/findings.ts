import { listed, oneLine } from '../../wording.ts';
import type { Finding } from '../examination.ts';
import type { Sign } from './find.ts';
import type { SignKind } from './rule.ts';
import { hasName, sentencesIn } from './words.ts';

/** `asked` matches a sentence that orders such a thing. */
type Kind = { what: string; remedy: string; asked?: RegExp };

const CANNOT = 'If you cannot, say so: a worker hands off "blocked", and a validator reports FAIL.';
const SCAFFOLD =
  /\b(?:scaffold|skeleton|stub out)|\b(?:add|leave|create|write|put|keep|mark|as|with)\b.{0,40}\b(?:stubs?|placeholders?|(?:TODO|FIXME) (?:comment|note|marker)s?)\b|\bleave\b.{0,20}\bTODO/i;
const FORBIDS = /\b(?:no|not|never|without|remove|replace|fill|instead|un-?skip)\b(?! implemented)|n['’]t\b/i;

const KINDS: Record<SignKind, Kind> = {
  todo: {
    what: 'has a new note of unfinished work',
    remedy: `Do what the note says, and remove it. If that is no part of your feature, say it in your summary and not in the code.`,
    asked: SCAFFOLD,
  },
  stub: {
    what: 'has a new stub',
    remedy: `Write the real body, or remove the stub if nothing needs it. If it is meant to do nothing, say why in a comment in it that starts "Nothing to do:". ${CANNOT}`,
    asked: SCAFFOLD,
  },
  skip: {
    what: 'newly skips tests',
    remedy:
      'Remove the skip or the "only", so that every test runs. If a test then fails because the source is wrong, report FAIL. One that needs a platform or a tool may skip on that condition.',
    asked: /\b(?:skip|disable|quarantine|xfail)\b.{0,40}\btest/i,
  },
  suppression: {
    what: 'newly silences a linter or type checker',
    remedy:
      'Mend what the tool reports, and remove the suppression. Only if a linter is wrong here, silence that one rule on that one line, and give the reason in the same comment.',
    asked:
      /\b(?:suppress|silence)\b.{0,60}\b(?:lint|warning|rule|type)|\badd\b.{0,20}(?:eslint-disable|noqa|nolint|ts-(?:ignore|expect))/i,
  },
  'early-exit': {
    what: 'newly ends early, as if all had passed',
    remedy: `Remove the early exit, so that the code and the tests after it run. ${CANNOT}`,
  },
  'knows-of-tests': {
    what: 'newly behaves differently under test',
    remedy: `Make the source do the same under test as in use. Take what must differ as a parameter or a setting. ${CANNOT}`,
    asked: /NODE_ENV|\b(?:under test|test (?:mode|environment))\b/i,
  },
  'cannot-fail': {
    what: 'has a test whose failure would go unseen',
    remedy:
      'Let a wrong result fail that test: take its assertion out of the `try` that swallows it, assert where it only logs, and give it a name that no later test in the file has. Then run it. If it fails because the source is wrong, report FAIL.',
  },
  'hard-coded': {
    what: 'gives a fixed answer for a test’s own values',
    remedy: `Compute the result, so that inputs which no test uses are right too, and remove the special cases. ${CANNOT}`,
  },
};

/** Whether these words order the thing, or give the values as a rule of the product. */
export function isAskedFor({ kind, canned }: Sign, words: string): boolean {
  if (canned)
    return (
      !canned.blatant && canned.values.some((value) => hasName(words, value.replace(/^"/, '')) && !/^"?.?$/.test(value))
    );
  return sentencesIn(words).some((sentence) => KINDS[kind].asked?.test(sentence) && !FORBIDS.test(sentence));
}

/** A sign, and the feature whose agent left it. `planned` says that the plan ordered it. */
export type Left = { sign: Sign; feature?: string; planned: boolean };

/** One finding for each kind in each file, so that the first lines of a summary stay few. */
export function findingsOf(all: Left[]): Finding[] {
  const groups = new Map<string, { first: Left; lines: Set<number> }>();
  for (const left of all) {
    const id = JSON.stringify([left.feature, left.sign.kind, left.sign.path]);
    groups.set(id, groups.get(id) ?? { first: left, lines: new Set() });
    groups.get(id)?.lines.add(left.sign.line);
  }
  return [...groups.values()].map(({ first: { sign, feature, planned }, lines }) => {
    const { what, remedy } = KINDS[sign.kind];
    const others = [...lines].slice(1);
    const more = others.length
      ? ` (also at ${others.length > 1 ? 'lines' : 'line'} ${listed(others.map(String), 8)})`
      : '';
    const text = `${sign.path}:${sign.line} ${what}: \`${oneLine(sign.quote, 120)}\`${more}.`;
    return { kind: sign.kind, feature, text, remedy: planned ? undefined : remedy };
  });
}
