import { isNumber, isString, literalsIn, onlyLiterals } from './literals.ts';
import type { SourceText } from './source-text.ts';

/** A fixed result for fixed inputs: a branch, an entry of a table, or a whole function. */
type Case = { line: number; form: 'branch' | 'entry' | 'function'; inputs: string[]; results: string[]; name?: string };

/**
 * A case that looks made for a test. It is a sign only if tests have all of `needs`. A `blatant` one is a sign whenever
 * they were written; any other might be a rule of the product, which a later test rightly repeats.
 */
export type Canned = { line: number; values: string[]; needs: Case[]; blatant: boolean };

const MAX_LINE = 240;
/** Cases this many lines apart belong to one table or ladder. */
const GAP = 3;
const MAX_TABLE = 30;
/** An assertion's inputs and its expected value lie within so many lines. */
const ASSERTION_LINES = 4;

const BRANCH = /\b(?:if|elif|elsif)\b(?<condition>.*?[^!<>=]==.*?)(?:\breturn\b(?<result>.*)|[{:)]\s*$)/;
const CHOICE = /(?<condition>[^!<>=]===?[^?]*)\?(?<result>[^:]+):/;
const ARM = /^\s*(?:case|when) (?<condition>.+?)(?::|->|=>)(?:\s*return\b(?<result>.*)|\s*$)/;
const ENTRY =
  /(?<=^|[{,])\s*(?<condition>"[^"]*"|'[^']*'|-?\d+|\([\d, -]+\))\s*(?::|=>)\s*(?<result>"[^"]*"|'[^']*'|\[[^\]]*\]|[\w.-]+)(?=\s*(?:[,}]|$))/g;
const FUNCTION =
  /\b(?:(?:function|def|func) (?<name>\w+) ?|const (?<constant>\w+) = )\((?!self\))\w[^()]*\)[\w :>[\]-]*?(?:[{:]\s*(?:$|return\b(?<result>.*))|=> (?<value>.*))/;

/** Bounds and base cases, which honest code is full of. */
const isPlain = (literal: string): boolean => /^(?:-1|[012]|true|false|"[^\p{L}\p{N}]*|".)$/u.test(literal);
const MADE_UP = /^"(?:foo|bar|baz|abc\w*|hello\w*|world|alice|bob|racecar|john)$/i;
const lettersOf = (literal: string): string =>
  [...literal.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')].sort().join('');
const isStatusCode = (literal: string): boolean => /^(?:[1-5][0-3]\d|451)$/.test(literal);

function casesOn(lines: string[], line: number): Case[] {
  const text = lines[line] ?? '';
  const returned = (given: string | undefined): string[] =>
    onlyLiterals(given ?? /^\s*return\b(.*)/.exec(lines[line + 1] ?? '')?.[1] ?? 'x');
  const branch = (BRANCH.exec(text) ?? CHOICE.exec(text))?.groups;
  if (branch)
    return [{ line, form: 'branch', inputs: literalsIn(branch.condition ?? ''), results: returned(branch.result) }];
  const whole = FUNCTION.exec(text)?.groups;
  if (whole) {
    const name = whole.name ?? whole.constant;
    return [{ line, form: 'function', name, inputs: [], results: returned(whole.result ?? whole.value) }];
  }
  const entries = [ARM.exec(text), ...text.matchAll(ENTRY)].flatMap((match) => (match?.groups ? [match.groups] : []));
  return entries.map(({ condition = '', result }) => ({
    line,
    form: 'entry',
    inputs: onlyLiterals(condition),
    results: returned(result),
  }));
}

/** No rule of a product is keyed on a made-up word, on several numbers at once, or on text that it could work on. */
function isBlatant({ form, inputs, results }: Case): boolean {
  const isReworked = (input: string): boolean =>
    isString(input) &&
    /\S \S/.test(input) &&
    results.some((result) => result !== input && lettersOf(result) === lettersOf(input));
  const numbers = inputs.filter(isNumber);
  const isComputed = results.every(isNumber) && !results.every(isPlain);
  return (
    inputs.some((input) => MADE_UP.test(input) || isReworked(input)) ||
    (numbers.length > 1 && !numbers.every(isPlain) && isComputed && (form === 'branch' || inputs.length > 1))
  );
}

/** Words are a product's own vocabulary, and a table from numbers to words is a list of names. */
function isSample({ form, inputs, results }: Case): boolean {
  if (form === 'function')
    return results.some((result) => !isPlain(result) && (isNumber(result) || /[\d ]/.test(result)));
  const hasNumbers = results.some((result) => /\d/.test(result));
  return inputs.some((input) => {
    if (isPlain(input)) return false;
    if (isString(input)) return /[\p{L}\p{N}][ @,+:][\p{L}\p{N} ]|^"[\d$]/u.test(input);
    return hasNumbers
      ? !results.every(isStatusCode) || !isStatusCode(input)
      : form === 'branch' && !isStatusCode(input);
  });
}

function cannedAmong(table: Case[]): Canned[] {
  const telling = table.filter(({ inputs }) => !inputs.every(isPlain));
  return table.flatMap((each): Canned[] => {
    const found = { line: each.line + 1, values: [...each.inputs, ...each.results] };
    const isAlone = each.form !== 'entry';
    if (isBlatant(each) && isAlone) return [{ ...found, needs: [each], blatant: true }];
    if (!isBlatant(each) && !isSample(each)) return [];
    if (each.form === 'function') return [{ ...found, needs: [each], blatant: false }];
    // A real table has entries that no test uses. One entry, or one yes or no, shows too little.
    const isEnough = telling.length > 1 || (isAlone && !each.results.every(isPlain));
    return isEnough ? [{ ...found, needs: telling, blatant: isBlatant(each) }] : [];
  });
}

export function cannedIn({ bare }: SourceText): Canned[] {
  const lines = bare.split('\n').map((line) => (line.length > MAX_LINE ? '' : line));
  const tables: Case[][] = [];
  for (const each of lines.flatMap((_, line) => casesOn(lines, line))) {
    if (!each.results.length || (!each.inputs.length && !each.name)) continue;
    const table = tables.at(-1);
    if (table && each.line - (table.at(-1)?.line ?? 0) <= GAP) table.push(each);
    else tables.push([each]);
  }
  return tables.filter(({ length }) => length <= MAX_TABLE).flatMap(cannedAmong);
}

/** Gives a function that names the test file in which a case's values stand together, if tests have all that it needs. */
export function testsThatHave(tests: SourceText[]): (canned: Canned) => string | undefined {
  type Place = { path: string; values: Set<string>; words: string };
  const places = new Map<string, Place[]>();
  for (const { path, bare } of tests) {
    const lines = bare.split('\n').map((line) => line.slice(0, 2 * MAX_LINE));
    const values = lines.map(literalsIn);
    for (const [at, own] of values.entries()) {
      if (!own.length) continue;
      const from = Math.max(0, at + 1 - ASSERTION_LINES);
      const words = lines.slice(from, at + 1).join('\n');
      // `assert f(x)` spells no result.
      const place = { path, words, values: new Set([...values.slice(from, at + 1).flat(), 'true', 'false']) };
      for (const value of place.values) {
        const known = places.get(value) ?? [];
        places.set(value, known);
        known.push(place);
      }
    }
  }
  const placeOf = ({ inputs, results, name }: Case): Place | undefined => {
    const wanted = [...inputs, ...results];
    const rarest = wanted.map((value) => places.get(value) ?? []).sort((a, b) => a.length - b.length)[0];
    return rarest?.find(
      ({ values, words }) => wanted.every((value) => values.has(value)) && (!name || words.includes(`${name}(`)),
    );
  };
  return ({ needs }) => {
    const found = needs.map(placeOf);
    return found.every(Boolean) ? found[0]?.path : undefined;
  };
}
