import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pathsToInspect, weakenings } from '../../src/engine/proof/weakening.ts';
import { treesOf } from '../../src/io/workspace/snapshots.ts';
import { scratch, write } from '../support/test-folder.ts';

const isTest = (path) => path.startsWith('test/');

async function flags(before, after) {
  const root = scratch(before);
  const trees = treesOf(root, scratch());
  const from = await trees.snapshot();
  for (const path of Object.keys(before)) rmSync(join(root, path));
  write(root, after);
  const to = await trees.snapshot();
  const changes = await trees.changes(from, to);
  return weakenings(changes, await trees.patch(from, to, pathsToInspect(changes, isTest), 100_000), isTest);
}

const A = "test('a', () => {});\n";
const B = "it('b', () => {});\n";
const manifest = (scripts, indent = 2) => JSON.stringify({ scripts }, null, indent);
const SCRIPT = 'The "test" script in package.json was changed.';
const skips = (path) => `${path} newly skips or singles out 1 test.`;

test.each([
  ['package.json', manifest({ test: 'jest' }), manifest({ test: 'true' }), SCRIPT],
  ['package.json', manifest({ test: 'jest' }, 0), manifest({}, 0), SCRIPT],
  ['vitest.config.ts', 'a', 'b', "The test runner's config vitest.config.ts was modified."],
  ['pyproject.toml', '', 'addopts = "-k easy"\n', 'The test settings in pyproject.toml were changed.'],
  ['Makefile', 'test:\n\tpytest\n', 'test:\n\ttrue\n', 'The test settings in Makefile were changed.'],
  ['test/a b.js', A + B, A, 'test/a b.js lost 1 test.'],
  ['test/"é".js', A, `// ${A}`, 'test/"é".js lost 1 test.'],
  ['test/a.js', A, A.replace('test', 'test.skip'), skips('test/a.js')],
  ['test/a.js', A, A.replace("',", "', { skip: true },"), skips('test/a.js')],
  ['test/a.js', A + B, `${A}x${B}`, skips('test/a.js')],
  ['test/a.py', 'def test_a():\n', '@pytest.mark.xfail\ndef test_a():\n', skips('test/a.py')],
  ['test/a.go', 'func TestA() {\n', 'func TestA() {\n\tt.Skip()\n', skips('test/a.go')],
  ['src/lib.rs', '#[test]\n', '#[test]\n#[ignore]\n', skips('src/lib.rs')],
])('%s going from %j to %j is flagged', async (path, before, after, flag) => {
  expect(await flags({ [path]: before }, { [path]: after })).toEqual([flag]);
});

test.each([
  ['package.json', manifest({ test: 'jest' }), manifest({ test: 'jest', lint: 'biome' })],
  ['pyproject.toml', 'version = "1"\n', 'version = "2"\n'],
  ['test/a.js', A, A + B],
  ['test/a.js', A, B],
  ['test/a.js', A, `${A}page('users', { skip: 10 });\n`],
  ['src/a.js', A, 'it.skip(3);\n'],
])('%s going from %j to %j is not flagged', async (path, before, after) => {
  expect(await flags({ [path]: before }, { [path]: after })).toEqual([]);
});

test('a deleted test file is flagged, and a moved one is not', async () => {
  expect(await flags({ 'test/a.js': A, 'test/b.js': B }, { 'test/moved.js': B })).toEqual([
    'The test file test/a.js was deleted.',
  ]);
});
