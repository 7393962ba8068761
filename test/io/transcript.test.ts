import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { linesWith } from '../../src/io/host/transcript.ts';
import { scratch } from '../support/scratch.ts';

test('lines of any length are found once each, and an unfinished one when it is whole', () => {
  const wanted = [10, 1024 * 1024 - 20, 3_000_000, 0].map((size) => `${'é'.repeat(size)}mark`);
  const text = `${wanted.join(`\n${'other\n'.repeat(70_000)}`)}\nmark, half`;
  const path = join(scratch({ 'log.jsonl': text }), 'log.jsonl');
  const first = linesWith(path, 0, ['absent', 'mark']);
  expect(first.lines.map(({ length }) => length)).toEqual(wanted.map(({ length }) => length));
  appendFileSync(path, ' and whole\n');
  expect(linesWith(path, first.end, ['mark']).lines).toEqual(['mark, half and whole']);
});
