import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { MAX_DOCUMENT_CHARS, parseDocument } from '../../src/engine/document/jsonc.ts';
import { nearest } from '../../src/engine/document/nearest.ts';
import { checkValue } from '../../src/engine/document/problems.ts';
import { cases } from '../support/cases.ts';

const schema = z.strictObject({
  colour: z.enum(['red', 'green']),
  sizes: z.optional(z.array(z.strictObject({ width: z.int().check(z.gte(1)) }))),
});
const problems = (text) => parseDocument(text, schema).problems;

test('a byte-order mark, CRLF, comments and trailing commas change no value', () => {
  const values = fc.jsonValue().filter((value) => !JSON.stringify(value).includes('__proto__'));
  fc.assert(
    fc.property(values, (value) => {
      const clean = JSON.stringify({ value }, null, 2);
      const messy = `\uFEFF/* note */${clean.replace(/([^[{,])\n/g, '$1,\n').replaceAll('\n', ' // é\r\n')}`;
      expect(JSON.stringify(parseDocument(messy, z.unknown()).value, null, 2)).toBe(clean);
    }),
    { seed: 1 },
  );
});

test('damaged text is either read or refused with a line, and never throws', () => {
  const pieces = fc.constantFrom(...'{}[]:,"\\/*\n 1-e\u001b', '"colour"', '"red"', '"sizes"', 'null');
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 20 }), (parts) => {
      for (const problem of problems(parts.join('')) ?? []) expect(problem).toMatch(/^line \d+\P{Cc}+$/u);
    }),
    { seed: 2, numRuns: cases(2000) },
  );
});

test.each([
  [
    '{"colour": "red",\r\n"sizes": [\r\n{"width": 1, "widht": 2}]}',
    'line 3, sizes[0].widht: unknown key. Did you mean "width"?',
  ],
  ['{"colour": "gren"}', 'line 1, colour: found "gren". Did you mean "green"? Use one of: red, green.'],
  ['{"colour": "red", "zzz": 1}', 'line 1, zzz: unknown key. Remove it, or use one of: colour, sizes.'],
  ['{"colour": "red", "sizes": [\n{}]}', 'line 2, sizes[0].width: missing. Write a number.'],
  ['{"colour": "red", "sizes": [{"width": 0}]}', 'found 0. Use a number of at least 1.'],
  ['{"colour": "red",\n"colour": "green"}', 'line 2, column 1: the key "colour" is also on line 1.'],
  ['{"colour": "red"\n"sizes": []}', 'line 2, column 1: a comma'],
  ['{“colour”: “red”}', 'straight double quotes'],
  ['{\u00a0"colour": "red"}', '"\\u00a0" is not a plain space'],
  ['{"colour": "src\\x"}', 'a backslash stands alone'],
  ['{"__proto__": {}}', 'cannot be a key'],
  ['```json\n{}\n```', 'Markdown fence'],
  ['{"colour": "red", "sizes": [{"width": "2"}]}', 'without quotes'],
  ['// nothing', 'there is no JSON here'],
])('%j is refused with its place and mend', (text, problem) => {
  expect(problems(text)).toEqual([expect.stringContaining(problem)]);
});

test('text past the size or nesting limit is refused', () => {
  expect(problems(' '.repeat(MAX_DOCUMENT_CHARS + 1))[0]).toContain('limit of 4000000 characters');
  expect(problems('['.repeat(200_000))[0]).toContain('nested more than 64 deep');
  expect(problems('[},'.repeat(200_000))).toHaveLength(1);
});

test('a flood of problems is cut short, and says so', () => {
  const flood = (size) => problems(JSON.stringify({ colour: 'red', sizes: Array(size).fill(1) }));
  expect(flood(1000).slice(20)).toEqual([expect.stringContaining('more problems')]);
  expect(flood(200_000).at(-1)).toMatch(/too many entries|more problems/);
});

test('a value that matches no branch of a union is explained by the branch that it meant', () => {
  const either = z.object({ to: z.union([z.string(), z.array(z.string())]) });
  expect(checkValue({ to: ['a', 2] }, either).problems).toEqual(['to[1]: found 2. Write text in double quotes.']);
  expect(checkValue({ to: 2 }, either).problems).toEqual([
    'to: found 2. Write text in double quotes, or a list in [ ].',
  ]);
});

test('the nearest name forgives case, separators and slips, and is not a wild guess', () => {
  const names = ['doneWhen', 'dependencies', 'id'];
  const guesses = ['done_when', 'dependecies', 'ID', 'name', 'x'].map((word) => nearest(word, names));
  expect(guesses).toEqual(['doneWhen', 'dependencies', 'id', undefined, undefined]);
});
