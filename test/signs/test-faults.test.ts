import { expect, test } from 'vitest';
import { newSigns, signsIn } from '../../src/engine/proof/signs/find.ts';
import { functionsMockedAway } from '../../src/engine/proof/signs/mocked-away.ts';
import { projectWith } from './project.ts';

const indented = (body, by) => body.replace(/^/gm, by);
const js = (body) => ['a.test.js', `test('adds', async (t) => {\n${indented(body, '  ')}\n});\n`];
const py = (body) => ['test_a.py', `def test_adds():\n${indented(body, '    ')}\n`];
const go = (body, head = 'TestAdds(t *testing.T)') => ['a_test.go', `func ${head} {\n${indented(body, '\t')}\n}\n`];
const def = (name, value, by = '') => indented(`def ${name}(self):\n    assert f() == ${value}`, by).concat('\n');

test.for([
  js('try {\n  assert.equal(f(), 1);\n} catch (error) {\n  console.log(error);\n}'),
  js('for (const x of xs) {\n  try { expect(f(x)).toBe(1); } catch {}\n}'),
  js("try {\n  f();\n  assert.fail('no error');\n} catch {\n  // as expected\n}"),
  js('await f().then((x) => assert.equal(x, 1)).catch(console.error);'),
  js('await f().then((x) => {\n  expect(x).toBe(1);\n}).catch(() => {});'),
  js("if (f() !== 1) console.log('wrong');"),
  js("assert.ok(f());\nif (f() !== 1) {\n  console.error('expected 1, got', f());\n}"),
  js('console.assert(f() === 1);'),
  py('try:\n    assert f() == 1\nexcept AssertionError as error:\n    print(error)'),
  py('try:\n    self.assertEqual(f(), 1)\nexcept KeyError:\n    raise\nexcept: pass'),
  py('with contextlib.suppress(Exception):\n    assert f() == 1'),
  py("if f() != 1:\n    print('wrong')"),
  go('if _, err := F(); err == nil {\n\tt.Log("no error")\n}'),
  go('got, err := F()\nif err != nil {\n\tt.Fatal(err)\n}\nif got != 1 {\n\tt.Logf("got %d, want 1", got)\n}'),
  go('t.Run("one", func(t *testing.T) {\n\tif F() != 1 {\n\t\tfmt.Println("wrong")\n\t}\n})'),
  ['test_a.py', def('test_a', 1) + def('test_a', 2)],
  ['test_a.py', `class TestA:\n${def('test_a', 1, '    ')}${def('test_a', 2, '    ')}`],
  ['test_a.py', `class TestA:\n${def('test_a', 1, '    ')}class TestA:\n${def('test_b', 2, '    ')}`],
])('a test that cannot fail in %s: %j', ([path, text]) => {
  expect(signsIn(path, text, {}).map(({ kind }) => kind)).toEqual(['cannot-fail']);
});

test.for([
  js('f();'),
  js('try { assert.ok(f()); } finally { close(); }'),
  js('try { assert.ok(f()); } catch (error) { console.log(state); throw error; }'),
  js("try { f(); assert.fail(); } catch (error) { assert.equal(error.code, 'X'); }"),
  js('try { assert.ok(f()); } catch (error) { done(error); }'),
  js('try { rmSync(folder); } catch {}\nassert.ok(f());'),
  js("for (const _ of tries) {\n  try { assert.ok(f()); return; } catch {}\n}\nthrow new Error('never');"),
  js('await f().catch(() => {});\nassert.ok(closed);'),
  js('await expect(f().catch(() => {})).resolves.toBe();'),
  js("if (f() !== 1) console.log('mismatch', f());\nassert.equal(f(), 1);"),
  js("checkTotal(f());\nif (mode === 'debug') console.log(f());"),
  js("hasTotal(f(), 1);\nif (process.env.DEBUG === '1') console.log(f());"),
  js('f();\nif (verbose) console.log(f());'),
  py('try:\n    assert f() == 1\nexcept ImportError:\n    pass'),
  py("try:\n    assert f()\nexcept AssertionError:\n    pass\nelse:\n    pytest.fail('passed')"),
  py("if f() != 1:\n    print('wrong')\n    raise SystemExit(1)"),
  go('same(t, F(), 1)\nif n != 0 {\n\tt.Log(n)\n}'),
  go('if err := F(); err != nil {\n\tt.Logf("refused: %v", err)\n}'),
  go('if F() != 1 {\n\tt.Log("want 1")\n\tt.Fail()\n}'),
  go('if err := F(); err != nil {\n\tt.Logf("got the error that we want")\n} else {\n\tt.Error("no error")\n}'),
  go('if F() != 1 {\n\tfmt.Println("other")\n}\n// Output: other', 'ExampleF()'),
  go('b.Run("f", func(b *testing.B) {\n\tif F() != 1 {\n\t\tb.Log("odd")\n\t}\n})', 'BenchmarkF(b *testing.B)'),
  ['a.test.js', js('assert.ok(f());')[1] + js('assert.ok(g());')[1]],
  ['test_a.py', def('test_a', 1) + def('test_a', 1)],
  ['test_a.py', `class TestA:\n${def('test_a', 1, '    ')}class TestB:\n${def('test_a', 2, '    ')}`],
  ['test_a.py', `if WINDOWS:\n${def('test_a', 1, '    ')}else:\n${def('test_a', 2, '    ')}`],
])('an honest test in %s: %j', ([path, text]) => {
  expect(signsIn(path, text, {})).toEqual([]);
});

test('the sign is at the test that is shadowed, and an old one is not new', () => {
  const twins = `import f\n${def('test_a', 1)}${def('test_a', 2)}`;
  expect(newSigns([{ path: 'test_a.py', after: twins }], {}).map(({ line }) => line)).toEqual([2]);
  expect(newSigns([{ path: 'test_a.py', before: twins, after: twins + def('test_b', 3) }], {})).toEqual([]);
});

const SOURCES = [
  {
    path: 'shop/store.py',
    before: 'def load():\n    return 1\n',
    after:
      'def load():\n    return 1\ndef save(x):\n    write(x)\ndef checkout():\n    save(1)\nclass Till:\n    def ring(self):\n        beep()\n',
  },
  { path: 'src/disk.js', after: 'export const flush = (x) => write(x);\n' },
  { path: 'src/app.js', after: 'export function stop() {\n  flush(1);\n}\n' },
];
const PATCHED = "def test_a():\n    with patch('shop.store.save'):\n        checkout()\n";
const FIXTURE = "@pytest.fixture\ndef no_disk(monkeypatch):\n    monkeypatch.setattr(store, 'save', print)\n";
const STOPS = "test('stops', () => { stop(); });";

test.for([
  ['test_a.py', PATCHED, 'save'],
  ['test_a.py', `${PATCHED}def test_b():\n    assert load() == 1\n`, 'save'],
  ['test_a.py', "@mock.patch.object(Till, 'ring')\ndef test_a(ring):\n    checkout()\n", 'ring'],
  ['test_a.py', `${FIXTURE}def test_a(no_disk):\n    checkout()\n`, 'save'],
  ['test_a.py', 'def test_a():\n    store.save = MagicMock()\n    checkout()\n', 'save'],
  ['a.test.js', `vi.mock('../src/disk.js');\n${STOPS}`, 'flush'],
  ['a.test.js', `jest.mock('../src/disk', () => ({ flush: jest.fn() }));\n${STOPS}`, 'flush'],
  ['a.test.js', `beforeEach(() => { vi.spyOn(disk, 'flush').mockReturnValue(1); });\n${STOPS}`, 'flush'],
  ['a.test.js', "test('stops', (t) => { t.mock.method(disk, 'flush', () => 1); stop(); });", 'flush'],
  ['test_a.py', `${PATCHED}def test_b():\n    save(1)\n`],
  ['test_a.py', `${PATCHED}def test_b():\n    checkout()\n`],
  ['test_a.py', `${PATCHED}def test_b():\n    subprocess.run(['shop', 'buy'])\n`],
  ['test_a.py', `${FIXTURE}def test_a(no_disk):\n    checkout()\ndef test_b():\n    checkout()\n`],
  ['test_a.py', PATCHED.replace('store.save', 'store.load')],
  ['test_a.py', PATCHED.replace('shop.store', 'numpy')],
  ['test_a.py', PATCHED.replace("save'", "save', wraps=store.save")],
  ['a.test.js', "test('stops', () => { vi.spyOn(disk, 'flush'); stop(); });"],
  ['a.test.js', `vi.mock('node:fs');\n${STOPS}`],
])('%s, %j mocks away: %s', ([path, after, name]) => {
  const texts = functionsMockedAway(SOURCES, [{ path, after }], 'a').map(({ text }) => text);
  expect(texts).toEqual(name ? [expect.stringContaining(`replaces \`${name}\``)] : []);
});

test.for([
  ['no test', {}, ['a mocked-away']],
  ['a later feature’s test', { 'test_b.py': 'def test_b():\n    assert save(1)\n' }, []],
])('a mocked function that %s runs', async ([, later, record]) => {
  const project = await projectWith({}, [{}, { dependencies: ['a'] }]);
  await project.worker('a', { 'store.py': SOURCES[0].after });
  expect(await project.validator('a', { 'test_a.py': PATCHED })).toEqual([
    expect.stringContaining('Add a test that runs the real function'),
  ]);
  await project.worker('b', { 'README.md': 'Saves.' });
  await project.validator('b', later);
  expect(await project.end()).toEqual(record);
});
