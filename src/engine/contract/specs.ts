import { posix } from 'node:path';
import { blocksIn } from './blocks.ts';
import { sentencesIn } from './sentences.ts';

const EXTENSION = String.raw`\.(?:md|markdown|txt|rst|adoc)`;
const NAMED = new RegExp(
  String.raw`["'\`]([^"'\`]{1,200}${EXTENSION})["'\`]|(?<![\p{L}\p{N}_./\\-])([\p{L}\p{N}_./\\-]{1,200}${EXTENSION})(?![\w/-]|\.\w)`.replaceAll(
    '\\`',
    '`',
  ),
  'giu',
);
const DOCUMENT = new RegExp(`${EXTENSION}$`, 'i');
/** Chinese and Japanese put no space before a name. */
const UNSPACED = /^.*[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}](?=\w)/u;

const NEVER = /^(?:requirements.*|constraints|cmakelists|robots)\.txt$/i;
const ABOUT_THE_PROJECT = /^(?:readme|changelog|changes|history|contributing|licen[sc]e|security|claude|agents)\b/i;
const SPEC_NAME =
  /spec|requirement|(?:^|[^a-z])(?:prd|rfc|design|stor(?:y|ies)|task|todo|issue|bug|ticket|brief|plan|feature)s?(?![a-z])/i;

const POINTS_TO =
  /\b(?:(?:described|specified|listed|defined|outlined|set out|spec|specification|requirements)(?: is| are)? (?:in|by|at)|according to|as per|implement)(?: the)?(?: file| spec)?:? [@[(]?$/i;
const SAYS = /^["'`]? (?:describes|specifies|requires|asks for)\b/i;
const EDITS =
  /\b(?:update|edit|rewrite|reword|document|translate|proofread|rename|move|delete|mention|typos?|spelling)\b/i;
const MAY_EDIT = /\b(?:add|fix|write|create|change|remove|note|describe|explain|put|append|record)\b/i;
const WORDS_BEFORE_CHARS = 200;

export const isDocument = (path: string): boolean => DOCUMENT.test(path);

function isSpec(path: string, before: string, after: string): boolean {
  const name = posix.basename(path);
  if (NEVER.test(name)) return false;
  if (POINTS_TO.test(before) || SAYS.test(after)) return true;
  if (ABOUT_THE_PROJECT.test(name) || EDITS.test(before)) return false;
  return SPEC_NAME.test(path) || (!MAY_EDIT.test(before) && !/\.txt$/i.test(name));
}

/** The documents that the task takes its requirements from, as against those that it asks to change. Each has its possible spellings. */
export function specsNamedIn(task: string): string[][] {
  const sentences = blocksIn(task).flatMap(({ kind, text }) => (kind === 'verbatim' ? [] : sentencesIn(text)));
  return sentences.flatMap((sentence) =>
    [...sentence.matchAll(NAMED)].flatMap(({ 0: found, 1: quoted, 2: bare, index }) => {
      const written = (quoted ?? bare ?? '').replaceAll('\\', '/');
      const spellings = [...new Set([written, written.replace(UNSPACED, ''), written.replace(/^.*[\s@]/, '')])];
      const before = sentence.slice(Math.max(0, index - WORDS_BEFORE_CHARS), index);
      const after = sentence.slice(index + found.length, index + found.length + WORDS_BEFORE_CHARS);
      return isSpec(written.replace(UNSPACED, ''), before, after) ? [spellings] : [];
    }),
  );
}
