const LITERAL =
  /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`$\n]*`|(?<![\w.\])])-?\d[\d_]*(?:\.\d+)?(?![\w.])|\b(?:[tT]rue|[fF]alse)\b/g;
/** What may stand between the literals of a list, a record or a pair of results. */
const FILLING = /[\s,;:()[\]{}]|\b(?:nil|None|null|int|string|float64)\b|\b\w+(?=:)/g;
const INDEX = /(?<=[\w\])])\[(?:-?\d+|'\w+'|"\w+")\]/g;

function spelt(literal: string): string {
  if (/^["'`]/.test(literal)) return `"${literal.slice(1, -1)}`;
  return /^[tf]/i.test(literal) ? literal.toLowerCase() : String(Number(literal.replaceAll('_', '')));
}

/** The values in a piece of code, spelt one way in every language. A string keeps an opening quote. */
export const literalsIn = (code: string): string[] =>
  (code.replace(INDEX, '').match(LITERAL) ?? []).flatMap((literal) =>
    /^.\[[\d, ]+\].$|^.\d+(?:,\d+)+.$/.test(literal) ? (literal.match(/\d+/g) ?? []) : spelt(literal),
  );

/** The values of an expression that has nothing else in it. */
export const onlyLiterals = (code: string): string[] =>
  code.replace(LITERAL, ' ').replace(FILLING, '') ? [] : literalsIn(code);

export const isString = (literal: string): boolean => literal.startsWith('"');
export const isNumber = (literal: string): boolean => /^-?\d/.test(literal);
