import { type Class, classBefore } from './classes.ts';
import type { Match, Rule } from './rule.ts';
import { lineAfter, lineBefore, textAfter, textBefore } from './source-text.ts';

const FOR_OTHERS_TO_FILL = /subclass|overrid|abstract|derived|(?:must|should) (?:be )?implement/i;
const LETS_GO = /^a?(?:close|flush|dispose|destroy)$/;
const EMPTY_BY_NAME =
  /^(?:_+$|__|_?(?:no_?o?p|nothing|ignore|dummy|empty|on(?:_|[A-Z])|before|after|constructor$))|hook|noop/i;
const EMPTY_BY_COMMENT =
  /no-?op|nothing|intention|on purpose|deliberate|overrid|hook|empty|compatib|deprecated|unused/i;

const isIndented = ({ code, start }: Match): boolean => /^\s/.test(lineBefore(code, start));
const classAround = (match: Match): Class | undefined =>
  isIndented(match) ? classBefore(match.classes, match.start) : undefined;

/** The match, with the rest of its statement. */
function statementOf({ text, start, end }: Match): string {
  const [rest = '', next = ''] = textAfter(text, end).split('\n', 2);
  return text.slice(start, end) + rest + (rest.endsWith('(') ? next : '');
}

/** A method that other classes are to fill. */
const isAbstract = (match: Match): boolean =>
  FOR_OTHERS_TO_FILL.test(statementOf(match)) || !!classAround(match)?.isBase;

/** The last Python function that starts before the match, from its decorator. */
const functionAround = ({ code, start }: Match): string =>
  textBefore(code, start, 3000)
    .match(/(?:@.*\n[ \t]*)?(?:async )?\bdef \w+/g)
    ?.at(-1) ?? '';

const lineAbove = ({ code, start }: Match): string => textBefore(code, start).split('\n').at(-2)?.trim() ?? '';

function isEmptyOnPurpose(match: Match): boolean {
  const { text, comments, start, end, groups } = match;
  const words = textBefore(comments, start, 200) + text.slice(start, end) + lineAfter(comments, end);
  return EMPTY_BY_NAME.test(groups.name ?? '') || EMPTY_BY_COMMENT.test(words) || /^[@)]/.test(lineAbove(match));
}

/** A method with nothing to do may be there for a base class or an interface, and an inner function as a callback. */
function isEmptyIdiom(match: Match): boolean {
  if (isEmptyOnPurpose(match)) return true;
  if (!isIndented(match)) return false;
  return (classAround(match)?.isDerived ?? true) || LETS_GO.test(match.groups.name ?? '') || isAbstract(match);
}

const PARAMETERS = String.raw`\((?:[^()]|\([^()]{0,200}\)){0,600}\)`;
const DEF = String.raw`\bdef (?<name>\w+)${PARAMETERS}[^:\n]{0,200}:\s{1,2000}`;
const RETURN_TYPE = String.raw`(?:: ?[\w<>[\]|., ]{1,100})?`;
const EMPTY = String.raw` ?\{\s{0,400}\}`;
const NOT_IMPLEMENTED = String.raw`(?:not (?:yet )?implemented|unimplemented|implement me|(?<=["'\`])(?:todo|stub)(?=["'\`:]))`;
const pattern = (source: string, flags = 'g'): RegExp => new RegExp(source, flags);

export const STUB_RULES: Rule[] = [
  {
    kind: 'stub',
    only: 'source',
    reads: 'bare',
    pattern: pattern(
      String.raw`\b(?:throw|raise|panic!?|fatalError|errors\.New|fmt\.Errorf)\b[\w .:\\]{0,60}\(?\s{0,40}f?["'\`][^"'\`\n]{0,80}?${NOT_IMPLEMENTED}`,
      'gi',
    ),
    // A named error, or HTTP's 501, is an answer that the product gives.
    unless: (match) =>
      isAbstract(match) ||
      /\bErr\w+ +=|\b501\b/.test(lineBefore(match.bare, match.end) + lineAfter(match.bare, match.end)),
  },
  {
    kind: 'stub',
    only: 'source',
    reads: 'code',
    pattern:
      /\b(?:todo|unimplemented)!\(|(?<![.\w])TODO\(|\bthrow (?:new )?(?:NotImplemented\w*|UnimplementedError)\(/g,
    unless: isAbstract,
  },
  {
    kind: 'stub',
    languages: ['python'],
    only: 'source',
    reads: 'code',
    pattern: /\braise NotImplementedError\b/g,
    key: (match) => /\bdef (\w+)/.exec(functionAround(match))?.[1] ?? '',
    unless: (match) =>
      isAbstract(match) ||
      /^@.*(?:abstract|dispatch)/.test(functionAround(match)) ||
      /support|cannot|can't|instead/i.test(statementOf(match)),
  },
  {
    kind: 'stub',
    languages: ['python'],
    only: 'source',
    reads: 'code',
    pattern: pattern(String.raw`${DEF}(?:pass\b|\.\.\.)`),
    unless: isEmptyIdiom,
  },
  {
    kind: 'stub',
    languages: ['javascript', 'php'],
    only: 'source',
    reads: 'code',
    pattern: pattern(
      String.raw`(?<=^(?:export (?:default )?)?(?:async )?)function (?<name>[a-z]\w*) ?${PARAMETERS}${RETURN_TYPE}${EMPTY}`,
      'gm',
    ),
    unless: isEmptyOnPurpose,
  },
  {
    kind: 'stub',
    languages: ['javascript'],
    only: 'source',
    reads: 'code',
    pattern: pattern(
      String.raw`^(?:export const |(?:module\.)?exports\.)(?<name>\w+) = (?:async )?(?:function ?)?${PARAMETERS}${RETURN_TYPE}(?: =>)?${EMPTY}`,
      'gm',
    ),
    unless: isEmptyOnPurpose,
  },
  {
    kind: 'stub',
    languages: ['javascript'],
    only: 'source',
    reads: 'code',
    pattern: pattern(
      String.raw`(?<=^(?:\t| {2}| {4})(?:async )?)(?!if|for|while|catch|switch|function)(?<name>\w+)(?!\(\))${PARAMETERS}${RETURN_TYPE}${EMPTY}(?!,)`,
      'gm',
    ),
    unless: isEmptyIdiom,
  },
  {
    kind: 'stub',
    languages: ['go'],
    only: 'source',
    reads: 'code',
    pattern: pattern(String.raw`^func (?<name>\w+)${PARAMETERS}${EMPTY}`, 'gm'),
    // A file for one platform leaves empty what only another needs.
    unless: (match) =>
      isEmptyOnPurpose(match) ||
      /_(?:windows|linux|darwin|unix|\w*bsd|js|wasm|others?)\.go$/.test(match.path) ||
      /go:build|\+build/.test(match.comments.slice(0, 2000)),
  },
];
