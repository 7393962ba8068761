import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inFiles, matchesAny, mayOverlap } from '../../src/engine/ecosystems/globs.ts';

test('a test glob without a slash matches in any folder, and one with a slash from the root', () => {
  expect(matchesAny('a/b/CartTest.java', ['*Test.java'])).toBe(true);
  expect(matchesAny('a/b/Contest.java', ['*Test.java'])).toBe(false);
  expect(matchesAny('e2e/a.js', ['e2e/**'])).toBe(true);
  expect(matchesAny('e2e/a.js', ['e2e/'])).toBe(true);
  expect(matchesAny('src/e2e/a.js', ['e2e/**'])).toBe(false);
});

test.each([
  ['src/cart/a.js', 'src/cart', true],
  ['src/cart/a.js', './src/cart/', true],
  ['src/cartography.js', 'src/cart', false],
  ['src/.hidden', 'src/*', true],
  ['src/deep/a.js', 'src/*.js', false],
  ['app/(shop)/[id]/page.tsx', 'app/(shop)/[id]', true],
  ['app/(shop)/cart/page.tsx', 'app/(shop)/**', true],
  ['app/shop/page.tsx', 'app/(shop)/**', false],
  ['app/[...slug]/page.tsx', 'app/[...slug]/**', true],
  ['app/s/page.tsx', 'app/[...slug]/**', false],
  ['app/[[...slug]]/page.tsx', 'app/[[...slug]]/*.tsx', true],
  ['app/@modal/(..)photo/[post-id]/page.tsx', 'app/@modal/(..)photo/[post-id]/**', true],
  ['src/routes/(app)/[id=int]/+page.svelte', 'src/routes/(app)/[id=int]/+*.svelte', true],
  ['pages/[...slug].tsx', 'pages/[...slug].{ts,tsx}', true],
  ['app/(shop)/a.ts', 'app/(shop)/[a-c].ts', true],
  ['app/(shop)/d.ts', 'app/(shop)/[a-c].ts', false],
  ['src/b/x.js', 'src/[ab]/**', true],
  ['src/b/x.js', 'src/@(a|b)/**', true],
  ['src/b/x.js', 'src/(a|b)/**', true],
  ['src/b/x.js', 'src/!(a)/**', true],
  ['a.js', '.', true],
])('whether %s is in %s: %s', (path, glob, expected) => expect(inFiles(path, [glob])).toBe(expected));

test('separate files and folders do not overlap; an unknown scope may', () => {
  expect(mayOverlap(['src/a.js', 'docs'], ['src/b.js', 'lib/**'])).toBe(false);
  expect(mayOverlap(['src/cart'], ['src/cart.js'])).toBe(false);
  expect(mayOverlap(['app/(shop)/**'], ['app/(admin)/**', 'app/[...slug]/**'])).toBe(false);
  expect(mayOverlap(['app/(shop)/**'], ['app/(shop)/cart'])).toBe(true);
  expect(mayOverlap(['src/[ab]/**'], ['src/a'])).toBe(true);
  expect(mayOverlap([], ['src/a.js'])).toBe(true);
});

test('two scopes that share a file are always said to overlap', () => {
  const joined = (...names: string[]) =>
    fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/'));
  const glob = joined('a', 'ab', 'a.js', '*', '**', 'a*', '*.js', '{a,ab}', 'a?', '(a)', '[ab]', '[...a]');
  const sharing = fc.property(joined('a', 'ab', 'a.js', '(a)', '[ab]', '[...a]'), glob, glob, (path, one, other) => {
    fc.pre(inFiles(path, [one]) && inFiles(path, [other]));
    return mayOverlap([one], [other]);
  });
  fc.assert(sharing, { seed: 1, numRuns: 200, maxSkipsPerRun: 1000 });
});
