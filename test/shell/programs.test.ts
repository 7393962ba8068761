import { expect, test } from 'vitest';
import { TABLES } from '../../src/engine/shell/programs.ts';

test('no program has two rows, of which one would hide the other', () => {
  const names = TABLES.flatMap(Object.keys).flatMap((key) => key.split(/\s+/));
  expect(names.length).toBeGreaterThan(100);
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});
