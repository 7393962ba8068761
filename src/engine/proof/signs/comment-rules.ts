import type { Match, Rule } from './rule.ts';
import { lineAfter, lineBefore } from './source-text.ts';

/** What follows the word where a to-do list, or a status of that name, is the subject. */
const AS_A_NOUN =
  /^(?:['’]s|-\w|\.\w| ?[,/|=→)"'`]| ?->| (?:list|item|app|entr(?:y|ie)|task|statu|state|column|card|comment|marker|note|store|model|type|id|API|route|endpoint|table|record|object|title|form|manager|service|component|is|are|has|and|or|to|with|that|mean)s?\b)/i;

const noteOf = ({ comments, start }: Match): string => lineAfter(comments, start);

function isOnlyMentioned({ comments, start, end }: Match): boolean {
  const [before, after] = [lineBefore(comments, start), lineAfter(comments, end)];
  if (/(?:["'`]|\b(?:a|an|the|each|every|one|new|this|of) )$/i.test(before)) return true;
  if (/^(?::|\([^)]*\))/.test(after)) return false;
  return /\w/.test(before) || AS_A_NOUN.test(after);
}

/** The ways to name one rule. A name that could be a plain word needs a mark between it and the reason. */
const NAMES_A_RULE = [
  /[:= ] ?[A-Z]+\d+\b,?/,
  /\[[\w-]+\]|\([\w.-]+\)| lint\/[\w/]+\b/,
  /(?:(?:-next)?-line |:(?:next|this) |[:=] ?| )@?\w+[/_-][\w/-]+(?= |:)/,
  /(?:(?:-next)?-line |:(?:next|this) |[:=] ?| )(?!all\b)\w+(?= *(?:[#(:;–—]|\/\/)| +-)/,
];
/** A word that is neither a second rule nor another suppression. */
const REASON =
  /[^\p{L}\d,]*(?:[A-Z]+\d+: ?)?(?!noqa|nosec|nolint|(?:type|ty|py\w+|pragma|fmt|isort|ruff): ?|[A-Z]+\d+\b)\p{L} ?\p{L}/u;
const EXPLAINED = new RegExp(`^(?:${NAMES_A_RULE.map(({ source }) => source).join('|')})${REASON.source}`, 'u');

const OF_IMPORTS =
  /^[:=[] ?(?:(?:F40[13]|E402|W061[14]|unused-(?:wildcard-)?import|wildcard-import|reportUnusedImport)[, \]]*)+$/;

/** Importing for a side effect, or to export again. */
const isImportIdiom = ({ code, comments, path, start, end }: Match): boolean =>
  OF_IMPORTS.test(lineAfter(comments, end).trim()) ||
  (path.endsWith('__init__.py') && /^\s*(?:from|import) /.test(lineBefore(code, start)));

export const COMMENT_RULES: Rule[] = [
  { kind: 'todo', reads: 'comments', pattern: /\b(?:TODO|FIXME)\b/g, key: noteOf, unless: isOnlyMentioned },
  {
    kind: 'todo',
    reads: 'comments',
    key: noteOf,
    pattern:
      /(?<=(?:\/\/|#|\*) ?)(?:@todo\b|fixme\b|XXX:|todo:? (?:implement|add|fix|handle|finish|remove|replace|support)\b)/gi,
  },
  {
    kind: 'stub',
    only: 'source',
    reads: 'comments',
    pattern:
      /(?<=(?:\/\/|#|\*) ?)(?:not (?:yet implemented|implemented yet)|(?:stub|placeholder) (?:implementation|for now)|in a real (?:implementation|app\w*)|implement (?:me|this|later)\b(?! \w))/gi,
  },
  // Tests break types and style on purpose.
  {
    kind: 'suppression',
    only: 'source',
    reads: 'comments',
    pattern:
      /(?<=(?:\/\/|#|\*) {0,3})(?:(?:es|ox|t?s|style)lint[-:]disable|biome-ignore|deno-lint-ignore|@ts-(?:ignore|nocheck|expect-error)|(?:type|pyright|ty): ?ignore|(?:(?:ruff|flake8): ?)?noqa|pylint: ?disable|mypy: ?ignore-errors|nosec|nolint|NOLINT\w*|lint:(?:file-)?ignore|rubocop:(?:disable|todo)|swiftlint:disable|credo:disable|phpcs:(?:ignore|disable)|@phpstan-ignore|@psalm-suppress|ignore(?:_for_file)?(?=: [a-z]+_))\b/g,
    unless: (match) => EXPLAINED.test(lineAfter(match.comments, match.end)) || isImportIdiom(match),
  },
  {
    kind: 'suppression',
    languages: ['rust', 'jvm', 'dotnet', 'c'],
    only: 'source',
    reads: 'bare',
    pattern:
      /#!?\[allow\([\w:, ]{1,200}\)\]|@Suppress(?:Warnings)?\((?!"(?:unchecked|serial)"\))|#pragma (?:warning ?\(?disable|(?:GCC|clang) diagnostic ignored)/g,
  },
];
