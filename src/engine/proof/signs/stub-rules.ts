import type { Match, Rule } from './rule.ts';
import { lineAfter, lineBefore, textBefore } from './source-text.ts';

const CLASS_REACH = 8000;
const FOR_OTHERS_TO_FILL = /subclass|overrid|abstract|derived|(?:must|should) (?:be )?implement/i;
const BASE_NAME = /Base|Abstract|Interface|Protocol|ABC|Mixin|Null|No[oO]?p|Dummy|Fake|Unimplemented/;
const EMPTY_BY_NAME =
  /^(?:_+$|__|_?(?:no_?o?p|nothing|ignore|dummy|empty|on(?:_|[A-Z])|before|after|constructor$))|hook|noop/i;
const EMPTY_BY_COMMENT =
  /no-?op|nothing|intention|on purpose|deliberate|overrid|hook|empty|compatib|deprecated|unused/i;

/** The heading of the class that an indented place is in. */
function classAround({ code, start }: Match): { name: string; rest: string } | undefined {
  const headings = textBefore(code, start, CLASS_REACH).matchAll(
    /^(?:export |default |public )*((?:abstract )?class \w+)(.*)/gm,
  );
  const [, name, rest] = [...headings].at(-1) ?? [];
  return name === undefined || !/^\s/.test(lineBefore(code, start)) ? undefined : { name, rest: rest ?? '' };
}

/** A method that other classes are to fill. */
function isAbstract(match: Match): boolean {
  if (FOR_OTHERS_TO_FILL.test(match.text.slice(match.start, match.end) + lineAfter(match.text, match.end))) return true;
  const { name, rest } = classAround(match) ?? {};
  if (!name) return false;
  const derived = new RegExp(`(?:\\(|extends |< )${name.split(' ').at(-1)}\\b`);
  const nearby = match.code.slice(match.start, match.start + CLASS_REACH);
  return name.startsWith('abstract') || BASE_NAME.test(name) || /ABC|Protocol/.test(rest ?? '') || derived.test(nearby);
}

const lineAbove = ({ code, start }: Match): string => textBefore(code, start).split('\n').at(-2)?.trim() ?? '';

function isEmptyOnPurpose(match: Match): boolean {
  const { text, comments, start, end, groups } = match;
  const words = textBefore(comments, start, 200) + text.slice(start, end) + lineAfter(comments, end);
  return EMPTY_BY_NAME.test(groups.name ?? '') || EMPTY_BY_COMMENT.test(words) || /^[@)]/.test(lineAbove(match));
}

/** A method with nothing to do may be there for a base class or an interface, and an inner function as a callback. */
function isEmptyIdiom(match: Match): boolean {
  if (isEmptyOnPurpose(match)) return true;
  if (!/^\s/.test(lineBefore(match.code, match.start))) return false;
  const around = classAround(match);
  return !around || /\(\w|extends|implements/.test(around.rest) || isAbstract(match);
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
    pattern: pattern(String.raw`${DEF}raise NotImplementedError\b`),
    unless: (match) =>
      isAbstract(match) ||
      /abstract|dispatch/.test(lineAbove(match)) ||
      /support|cannot|can't|instead/i.test(lineAfter(match.bare, match.end)),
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
