import { expect, test } from 'vitest';
import { isLost } from '../../src/engine/workspace/lost-work.ts';

const committed = 'const limit = 5;\nif (a < b) run();\nstop();\n';
const HELPER = 'function discount(price) {\n  return price * 0.9;\n}\n';
const added = committed + HELPER;

test.each([
  ['the file is deleted', added, undefined],
  ['it is back as committed', added, committed],
  ['it is rewritten from the committed text', added, `${committed}function total() {\n  return 1;\n}\n`],
  ['a changed number is back', committed.replace('5', '10'), `${committed}more();\n`],
  ['a changed sign is back', committed.replace('<', '<='), `${committed}more();\n`],
  ['a deleted line is back', committed.replace('stop();\n', ''), committed],
])('the person’s work is lost when %s', (_, persons, now) => {
  expect(isLost({ committed, persons, now }, [])).toBe(true);
});

test.each([
  ['lines are added', added, `${added}more();\n`],
  ['their line is edited', added, added.replace('0.9', 'RATE')],
  ['their only line is built on', committed.replace('5', '10'), committed.replace('5', '10 * factor')],
  ['it is reformatted', added, added.replace(/\s+/g, ' ').replaceAll(';', '')],
  ['all but their lines are rewritten', added, HELPER],
  ['their deletion stands', committed.replace('stop();\n', ''), 'const limit = 6;\n'],
  ['their sentence in Chinese is extended', `${committed}// 价格打九折\n`, `${committed}// 会员价格打九折\n`],
])('it is not lost when %s', (_, persons, now) => {
  expect(isLost({ committed, persons, now }, [])).toBe(false);
});

test('it is not lost when it has moved to another file', () => {
  for (const now of [committed, undefined])
    expect(isLost({ committed, persons: added, now }, HELPER.split('\n'))).toBe(false);
});
