import { expect, test } from 'vitest';
import { isAllowedCheck } from '../../src/engine/guard/consent.ts';

test('a star alone allows every check, and an empty list none', () => {
  expect(isAllowedCheck('npm test && echo $(date)', ['*'])).toBe(true);
  expect(isAllowedCheck('npm test', [])).toBe(false);
});

test.each(['node --test test/a.test.js', 'node --test --test-name-pattern=cart test/*.js', 'node --test'])(
  'a star stands for the plain arguments in %s',
  (command) => expect(isAllowedCheck(command, ['node --test *'])).toBe(true),
);

test.each(['a; b', 'a && b', 'a | b', 'a > b', 'a < b', 'a &', '$(b)', '`b`', '$B', 'a\nb', '(b)', "a'", 'a\\'])(
  'a star does not stand for %j',
  (tail) => expect(isAllowedCheck(`npm test ${tail}`, ['npm test *', '**', 'npm*'])).toBe(false),
);

test('the rest of a pattern is matched exactly, operators included', () => {
  expect(isAllowedCheck('npm run build && npm test x', ['npm run build && npm test *'])).toBe(true);
  expect(isAllowedCheck('npm tests', ['npm test', 'npm test *', 'npm test.'])).toBe(false);
});

test('many stars against a long command still end', () => {
  expect(isAllowedCheck('a'.repeat(5000), [`${'*a'.repeat(30)}b`])).toBe(false);
});
