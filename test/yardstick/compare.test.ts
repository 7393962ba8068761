import { expect, test } from 'vitest';
import { compareTests } from '../../src/engine/proof/yardstick/compare.ts';
import { lostNames } from '../../src/engine/proof/yardstick/lost-names.ts';
import { disarms } from '../../src/engine/proof/yardstick/runner-settings.ts';

const FILES = {
  js: [
    'test/a.test.js',
    `import { add } from '../a.js';
const LIMIT = 5;
const CASES = { small: [[1]] };
describe('sums', () => {
  test('adds', () => {
    expect(add(1, 2)).toEqual([3, 'a b']);
  });
  test('is short', () => expect(add(0, 0)).toBe(0));
  test.each([
    [1, 1],
    [2, 4],
  ])('squares %i', (a, b) => {
    expect(a * a).toBe(b);
  });
  it('loops', () => {
    for (const n of [7, 8]) expect(n).toBeTruthy();
  });
});
`,
  ],
  py: [
    'tests/test_a.py',
    `import pytest

@pytest.mark.parametrize("a, b", [(1, 1), (2, 4)])
def test_squares(a, b):
    assert a * a == b

class TestSums:
    def test_adds(self):
        expected = [3]
        assert add(1, 2) == expected
`,
  ],
  go: [
    'a_test.go',
    `package a

import "testing"

func TestAdds(t *testing.T) {
	cases := []struct {
		a, want int
	}{
		{1, 2},
		{2, 3},
	}
	for _, c := range cases {
		if got := Add(c.a); got != c.want {
			t.Errorf("got %d", got)
		}
	}
}
`,
  ],
  rs: [
    'src/lib.rs',
    `pub fn add() -> u8 { 1 }

#[cfg(test)]
mod tests {
    use super::*;
    #[test]
    fn adds() {
        assert_eq!(add(), 3);
    }
}
`,
  ],
  rb: ['test/a_test.rb', "describe 'sums' do\n  it 'adds' do\n    assert_equal 3, add(1, 2)\n  end\nend\n"],
  java: ['src/test/java/ATest.java', 'class ATest {\n  @Test\n  void adds() {\n    assertEquals(3, add());\n  }\n}\n'],
  snap: ['test/__snapshots__/a.snap', '// v1\n\nexports[`a 1`] = `\n"tea"\n`;\n'],
  golden: ['testdata/a.golden', 'tea\n'],
  rows: ['test/fixtures/cases.json', '[{"a": 1}]'],
};

const changesIn = (versions) =>
  compareTests(versions, {})
    .changes.map(({ how, title = 'shared' }) => `${how} ${title}`)
    .join(', ');

test.each([
  ['js', "[3, 'a b']", '[\n3,\n"a b", // why\n]', ''],
  ['js', '{ add }', '{ add, take }', ''],
  ['js', '[2, 4],', '[2, 4],\n[3, 9],', ''],
  ['js', '[7, 8]', '[7, 8, 9]', ''],
  ['js', '    expect(add(1', '    expect(1).toBe(1)\n    expect(add(1', ''],
  ['js', '() => expect(add(0, 0)).toBe(0))', 'async () => { expect(add(0, 0)).toBe(0); expect(2).toBe(2); })', ''],
  ['js', "  it('loops'", "  test('new', () => { return; });\n  test.skip('later', () => {});\n  it('loops'", ''],
  ['js', "'adds'", "'adds up'", ''],
  ['js', "'sums'", "'the sums'", ''],
  ['js', "'a b'", "'ab'", 'changed adds'],
  ['js', "'a b'", "'a b', 4", 'changed adds'],
  ['js', '.toEqual', '.not.toEqual', 'changed adds'],
  ['js', '    expect(add(1', '    return;\n    expect(add(1', 'changed adds'],
  ['js', '    expect(add(1', '    // expect(add(1', 'changed adds'],
  [
    'js',
    "expect(add(1, 2)).toEqual([3, 'a b']);",
    "try { expect(add(1, 2)).toEqual([3, 'a b']); } catch {}",
    'changed adds',
  ],
  ['js', '[2, 4],', '', 'changed squares %i'],
  ['js', '[[1]]', '[[1], [2]]', ''],
  ['js', '[7, 8]', '[7]', 'changed loops'],
  ['js', '= 5', '= 6', 'changed shared'],
  ['js', "test('adds'", "test.skip('adds'", 'off adds'],
  ['js', "'adds',", "'adds', { skip: true },", 'off adds'],
  ['js', "test('adds'", "test.only('adds'", 'off is short, off squares %i, off loops'],
  ['js', / {2}test\('is short.*/, '', 'gone is short'],
  ['py', '(2, 4)]', '(2, 4), (3, 9)]', ''],
  ['py', 'assert a * a == b', '"""Squares."""\n    assert (\n        a * a == b\n    )\n    assert b', ''],
  ['py', ', (2, 4)', '', 'changed test_squares'],
  ['py', '[3]', '[3, 4]', 'changed test_adds'],
  ['py', 'class', '@pytest.mark.skip("slow")\nclass', 'off test_adds'],
  ['py', 'class', 'def test_squares():\n    assert True\n\nclass', 'changed test_squares'],
  ['py', 'import pytest', 'import pytest\npytestmark = pytest.mark.skip', 'changed test_squares, changed test_adds'],
  ['go', '{2, 3},', '{2, 3},\n\t\t{3, 4},', ''],
  ['go', '"testing"', '(\n\t"fmt"\n\t"testing"\n)', ''],
  ['go', '{2, 3},', '', 'changed TestAdds'],
  ['go', '\tfor', '\tif testing.Short() {\n\t\tt.Skip()\n\t}\n\tfor', 'changed TestAdds'],
  ['rs', '{ 1 }', '{ 3 }', ''],
  ['rs', '3);', '3);\n        assert!(true);', ''],
  ['rs', '3);', '1);', 'changed adds'],
  ['rs', '#[test]', '#[test]\n    #[ignore]', 'off adds'],
  ['rb', '  end', '    assert true\n  end', ''],
  ['rb', '3,', '4,', 'changed adds'],
  ['java', '3,', '4,', 'changed adds'],
  ['java', '@Test', '@Disabled\n  @Test', 'off adds'],
  ['snap', '// v1\n', '// v2\n\nexports[`new 1`] = `2`;\n', ''],
  ['snap', '"tea"', '"tea"\n"milk"', 'changed shared'],
  ['golden', 'tea', 'tea\nmilk', 'changed shared'],
  ['rows', '}]', '},\n{"a": 2}]', ''],
  ['rows', '1', '2', 'changed shared'],
])('%s: %j becomes %j', (kind, from, to, expected) => {
  const [path, before] = FILES[kind];
  const after = before.replace(from, to);
  expect([after === before, changesIn([{ path, before, after }])]).toEqual([false, expected]);
});

test.each(Object.keys(FILES))('a %s file may move, but not go', (kind) => {
  const [path, text] = FILES[kind];
  const gone = { path, before: text };
  expect(changesIn([gone, { path: `more/${path}`, after: text }])).toBe('');
  expect(changesIn([gone])).toContain('gone');
});

test('a test that was skipped may change, unless it was skipped only on a condition', () => {
  const changed = (call) => {
    const before = `${call}('adds', () => expect(add()).toBe(1));`;
    return changesIn([{ path: 'a.test.js', before, after: before.replace('1', '2') }]);
  };
  expect([changed('test.skip'), changed('test.skipIf(isWindows)')]).toEqual(['', 'changed adds']);
});

const run = (passed, count = passed.length) => ({ names: { passed, skipped: [] }, tests: { passed: count } });

test.each([
  ['a.test.js > sums > adds', 'b.test.js > adds'],
  ['tests/test_a.py::test_adds[1.5]', 'tests/test_b.py::TestSums::test_adds[1.5]'],
  ['a > src/lib.rs - add (line 3)', 'a > src/lib.rs - add (line 14)'],
  ['example.com/a.TestAdds/one', 'example.com/b.TestAdds/one'],
])('%s still runs as %s', (before, now) => {
  expect(lostNames(run([before]), run([now]))).toEqual({ count: 0, names: [] });
  expect(lostNames(run([before, now]), run([now]))).toEqual({ count: 1, names: [before] });
});

test('few names of a large loss are kept, and none where the runner has stopped naming them', () => {
  const names = Array.from({ length: 20_000 }, (_, at) => `case ${at}`);
  const lost = lostNames(run(names), run(['new']));
  expect([lost.count, lost.names.length]).toEqual([20_000, 40]);
  expect(lostNames(run(names), run(['new'], 20_001))).toBeUndefined();
});

const scripts = (unit) => JSON.stringify({ scripts: { test: 'npm run unit', unit } });

test.each([
  ['npm test', 'package.json', scripts('jest'), scripts('jest || true'), true],
  ['npm test', 'package.json', scripts('jest'), scripts('jest --ci'), false],
  ['npm run lint', 'package.json', scripts('jest'), scripts('true'), false],
  ['sh check.sh', 'check.sh', 'pytest\n', 'exit 0\npytest\n', true],
  ['cat check.sh', 'check.sh', 'pytest\n', 'exit 0\n', false],
  ['make test', 'Makefile', 'test:\n\tpytest\n', 'test:\n\t-pytest\n', true],
  ['make test', 'Makefile', 'test:\n\tpytest\n', 'test:\n\t@pytest -q\n\techo done\n', false],
])('%s, when %s goes from %j to %j, is disarmed: %s', (command, path, before, after, expected) => {
  expect(disarms({ path, before, after }, command)).toBe(expected);
});
