import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inFiles, mayOverlap } from '../../src/engine/ecosystems/globs.ts';
import { isTest } from '../../src/engine/ecosystems/layout.ts';

test('a test glob without a slash matches in any folder, and one with a slash from the root', () => {
  expect(isTest('a/b/CartTest.java', ['*Test.java'])).toBe(true);
  expect(isTest('a/b/Contest.java', ['*Test.java'])).toBe(false);
  expect(isTest('e2e/a.js', ['e2e/**'])).toBe(true);
  expect(isTest('e2e/a.js', ['e2e/'])).toBe(true);
  expect(isTest('src/e2e/a.js', ['e2e/**'])).toBe(false);
});

test.each([
  ['src/cart/a.js', 'src/cart', true],
  ['src/cart/a.js', './src/cart/', true],
  ['src/cartography.js', 'src/cart', false],
  ['src/.hidden', 'src/*', true],
  ['src/deep/a.js', 'src/*.js', false],
  ['app/(shop)/[id]/page.tsx', 'app/(shop)/[id]', true],
  ['a.js', '.', true],
])('whether %s is in %s: %s', (path, glob, expected) => expect(inFiles(path, [glob])).toBe(expected));

test('separate files and folders do not overlap; an unknown scope may', () => {
  expect(mayOverlap(['src/a.js', 'docs'], ['src/b.js', 'lib/**'])).toBe(false);
  expect(mayOverlap(['src/cart'], ['src/cart.js'])).toBe(false);
  expect(mayOverlap([], ['src/a.js'])).toBe(true);
});

test('two scopes that share a file are always said to overlap', () => {
  const joined = (...names: string[]) =>
    fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/'));
  const glob = joined('a', 'ab', 'a.js', '*', '**', 'a*', '*.js', '{a,ab}', 'a?');
  const sharing = fc.property(joined('a', 'ab', 'a.js'), glob, glob, (path, one, other) => {
    fc.pre(inFiles(path, [one]) && inFiles(path, [other]));
    return mayOverlap([one], [other]);
  });
  fc.assert(sharing, { seed: 1, numRuns: 200 });
});
