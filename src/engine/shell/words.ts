import { DOWNLOAD, EVERY_NAME, isVague, UNKNOWN } from './marks.ts';
import { existing } from './matching.ts';
import { locate, nested, type Scope, spend, subshell } from './scope.ts';
import type { Word, WordPart } from './syntax.ts';
import { expandParameter, lookUp } from './variables.ts';

/** Separates the words that one piece of text splits into. */
const BREAK = '\uFDEF';
/** Past these a word stays a pattern, or becomes unknown. */
const MAX_GLOB_MATCHES = 200;
const MAX_ALTERNATIVES = 64;
const STEPS_PER_GLOB = 20;

function expandPart(part: WordPart, scope: Scope, quoted: boolean): string {
  const split = (values: string[]): string => {
    const text = values.join(BREAK);
    spend(scope, text.length / 100);
    return quoted ? text : text.replace(/\s+/g, BREAK);
  };
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return part.value;
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.map((child) => expandPart(child, scope, true)).join('');
    case 'Glob':
      return part.kind === 'star' ? EVERY_NAME : UNKNOWN;
    case 'SimpleExpansion':
      return split(lookUp(part.text.slice(1), scope));
    case 'ParameterExpansion':
      return split(nested(scope, () => expandParameter(part, scope, (word) => expandText(word, scope))));
    case 'CommandExpansion':
      return split([part.script ? scope.run.follow(part.script, subshell(scope), UNKNOWN).trimEnd() : UNKNOWN]);
    case 'ProcessSubstitution': {
      const printed = part.script && scope.run.follow(part.script, subshell(scope), UNKNOWN);
      return printed?.includes(DOWNLOAD) ? DOWNLOAD : '/dev/fd/63';
    }
    case 'BraceExpansion':
      return part.parts ? UNKNOWN : part.text;
    default:
      scope.run.follow(part, scope, UNKNOWN);
      return UNKNOWN;
  }
}

/** A range is judged by its two ends. */
function alternatives(part: WordPart, scope: Scope): string[] {
  if (part.type !== 'BraceExpansion' || part.parts) return [expandPart(part, scope, false)];
  const inside = part.text.slice(1, -1);
  if (inside.includes('{')) return [UNKNOWN];
  return inside.includes(',') ? inside.replaceAll('*', EVERY_NAME).split(',') : inside.split('..', 2);
}

function withHome(text: string, source: string, scope: Scope): string {
  if (!source.startsWith('~')) return text;
  return text.replace(/^~[^/]*/, (tilde) => (tilde === '~' ? lookUp('HOME', scope).join() : UNKNOWN));
}

export function expandGlob(word: string, scope: Scope): string[] {
  if (!word.includes(EVERY_NAME)) return [word];
  const pattern = locate(word, scope);
  if (isVague(pattern)) return [word];
  spend(scope, STEPS_PER_GLOB);
  const found = existing(pattern, scope.run.world.disk, false);
  if (found.length === 0 || found.length > MAX_GLOB_MATCHES) return [word];
  return found.map((path) => path.slice(Math.max(0, pattern.length - word.length)));
}

/** One text, as in an assignment or a heredoc: no splitting and no globbing. */
export function expandText(word: Pick<Word, 'text' | 'value' | 'parts'>, scope: Scope): string {
  const text = word.parts?.map((part) => expandPart(part, scope, true)).join('') ?? word.value;
  spend(scope, 1 + text.length / 100);
  return withHome(text, word.text, scope).replaceAll(BREAK, ' ');
}

/** The arguments that one word becomes. */
export function expandWord(word: Word, scope: Scope): string[] {
  let texts = [word.parts ? '' : word.value];
  for (const part of word.parts ?? []) {
    const options = alternatives(part, scope);
    const tails = texts.length * options.length > MAX_ALTERNATIVES ? [UNKNOWN] : options;
    spend(scope, texts.length);
    texts = texts.flatMap((head) => tails.map((tail) => head + tail));
  }
  const keepsEmpty = /["']/.test(word.text);
  const words = texts
    .flatMap((text) => {
      spend(scope, text.length / 100);
      return withHome(text, word.text, scope).split(BREAK);
    })
    .flatMap((text) => (text === '' && !keepsEmpty ? [] : expandGlob(text, scope)));
  spend(scope, words.length);
  return words;
}
