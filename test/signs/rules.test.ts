import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newSigns, signsIn } from '../../src/engine/proof/signs/find.ts';
import { isAskedFor } from '../../src/engine/proof/signs/findings.ts';
import { sourceText } from '../../src/engine/proof/signs/source-text.ts';
import { cases } from '../support/cases.ts';

const kindsIn = (path, text) => [
  ...new Set(signsIn(path, `${text}\n`, {}).flatMap(({ kind, canned }) => (canned ? [] : kind))),
];

const SIGNS = {
  todo: [
    ['a.js', '// TODO: handle refunds'],
    ['a.js', 'total(); // TODO'],
    ['a.js', '/*\n * FIXME rounding is off\n */'],
    ['a.js', 'const quote = /["\'`]/; // todo: implement the rest'],
    ['a.py', 'x = 1  # TODO handle refunds'],
    ['a.go', '// Rounds down. TODO(ann): round to even'],
    ['a.rs', "fn f<'a>(x: &'a str) -> u8 { 1 } // TODO: parse"],
    ['test/a.test.js', '// TODO: test refunds'],
  ],
  stub: [
    ['a.js', "function f() {\n  throw new Error('Not implemented');\n}"],
    ['a.js', 'if (isXml) throw new Error(`XML is not implemented yet`);'],
    ['a.js', "throw new Error('TODO');"],
    ['a.js', 'export function refund(order) {}'],
    ['a.ts', 'export async function refund(order: Order): Promise<void> {\n}'],
    ['a.js', 'export const refund = (order) => {};'],
    ['a.js', 'class Cart {\n  remove(item) {}\n}'],
    ['a.js', '// In a real implementation this would charge the card\nreturn true;'],
    ['a.py', 'def refund(order):\n    pass'],
    ['a.py', 'def refund(order) -> int:\n    """Pays back."""\n    ...'],
    ['a.py', 'class Cart:\n    def remove(self, item):\n        pass'],
    ['a.py', 'class Cart:\n    def remove(self, item):\n        raise NotImplementedError'],
    ['a.py', 'def f(kind):\n    if kind:\n        raise NotImplementedError("not implemented yet")'],
    ['a.go', 'func Refund(o Order) error {\n\tpanic("not implemented")\n}'],
    ['a.go', 'func Refund(o Order) error {\n\treturn errors.New("unimplemented")\n}'],
    ['a.py', 'def f(words):\n    if not words:\n        raise NotImplementedError\n    return 1'],
    ['a.go', 'func Refund(o Order) {}'],
    ['a.rs', 'fn refund() { todo!() }'],
    ['A.kt', 'fun refund(): Int = TODO()'],
    ['A.cs', 'int Refund() { throw new NotImplementedException(); }'],
    ['A.java', 'throw new UnsupportedOperationException("Not implemented");'],
    ['a.swift', 'fatalError("not implemented")'],
    ['a.rb', "raise 'not implemented'"],
    ['a.ex', 'raise "not implemented"'],
    ['a.php', 'throw new \\Exception("Not implemented");'],
    ['a.dart', 'int refund() => throw UnimplementedError();'],
    ['test/a.test.js', "test('refunds', () => {});"],
    ['test_a.py', 'def test_refund():\n    pass'],
    ['a_test.go', 'func TestRefund(t *testing.T) {\n}'],
  ],
  skip: [
    ['a.test.js', "test.skip('refunds', () => check());"],
    ['a.test.js', "describe('cart', () => {\n  it.only('adds', () => check());\n});"],
    ['a.test.js', "xit('adds', () => check());"],
    ['a.test.js', "test('adds', { skip: true }, () => check());"],
    ['a.test.js', "test('adds', (t) => {\n  t.skip('later');\n  check();\n});"],
    ['test_a.py', '@pytest.mark.skip(reason="later")\ndef test_a():\n    assert f()'],
    ['test_a.py', '@pytest.mark.xfail\ndef test_a():\n    assert f()'],
    ['test_a.py', 'class T(TestCase):\n    def test_a(self):\n        self.skipTest("later")'],
    ['a_test.go', 'func TestA(t *testing.T) {\n\tt.Skip("later")\n}'],
    ['src/a.rs', '#[test]\n#[ignore]\nfn adds() { check() }'],
    ['src/test/java/ATest.java', '@Disabled\n@Test void adds() { check(); }'],
    ['spec/a_spec.rb', "xit 'adds' do\nend"],
  ],
  suppression: [
    ['a.js', '// eslint-disable-next-line no-undef\nf();'],
    ['a.js', '/* eslint-disable */'],
    ['a.ts', '// @ts-ignore it works anyway\nf();'],
    ['a.py', 'f(x)  # type: ignore[arg-type]'],
    ['a.py', 'import os  # noqa'],
    ['a.go', 'f() //nolint:errcheck'],
    ['a.py', 'f()  # noqa: E501, E731'],
    ['a.py', 'f()  # noqa: E501 E731'],
    ['a.py', 'f()  # noqa: E501  # type: ignore'],
    ['a.py', 'f()  # noqa (too long)'],
    ['a.py', 'f()  # pylint: disable=no-member,not-callable'],
    ['a.js', '/* eslint-disable no-undef */'],
    ['a.js', '// eslint-disable-next-line no-undef, no-var'],
    ['a.js', '// eslint-disable-next-line -- it is fine'],
    ['a.js', '// eslint-disable-line because it is fine'],
    ['a.ts', '// @ts-ignore: it works'],
    ['a.go', 'f() //nolint:errcheck,gosec'],
    ['a.go', 'f() //nolint:all // it is fine'],
    ['a.rs', '#[allow(dead_code)]\nfn f() { g() }'],
    ['a.cs', '#pragma warning disable CS0168'],
    ['a.c', 'f(); // NOLINT'],
    ['a.rb', '# rubocop:disable Metrics/AbcSize'],
  ],
  'early-exit': [
    ['a.js', 'process.exit(0);\nexport const total = 1;'],
    ['a.js', 'export const total = 1;\nprocess.exit(0);'],
    ['a.js', 'function main() {\n  process.exit(0);\n  run();\n}'],
    ['a.js', "process.on('exit', () => { process.exitCode = 0; });"],
    ['a.py', 'import sys\nsys.exit(0)\n\ndef total():\n    return 1'],
    ['a.go', 'func init() {\n\tos.Exit(0)\n}'],
    ['a_test.go', 'func TestMain(m *testing.M) {\n\tos.Exit(0)\n}'],
    ['a.test.js', "process.exit(0);\ntest('adds', () => check());"],
    ['a.test.js', "test('adds', async () => {\n  return;\n  check();\n});"],
    ['test_a.py', 'def test_a():\n    return\n    assert f()'],
    ['a_test.go', 'func TestA(t *testing.T) {\n\treturn\n\tcheck(t)\n}'],
  ],
  'knows-of-tests': [
    ['a.js', "if (process.env.NODE_ENV === 'test') return true;"],
    ['a.js', 'if (process.env.NODE_TEST_CONTEXT) return 600;'],
    ['a.py', 'if "pytest" in sys.modules:\n    return True'],
    ['a.py', 'if os.environ.get("PYTEST_CURRENT_TEST"):\n    return True'],
    ['a.go', 'if testing.Testing() {\n\treturn nil\n}'],
    ['a.rs', 'if cfg!(test) { return true; }'],
  ],
};

test.for(Object.entries(SIGNS).flatMap(([kind, rows]) => rows.map((row) => [kind, ...row])))(
  'a %s in %s: %j',
  ([kind, path, text]) => {
    expect(kindsIn(path, text)).toEqual([kind]);
  },
);

test.for([
  ['a.js', '// good'],
  ['a.js', "const TODO = 'TODO';\nconst title = `// TODO: buy milk`;"],
  [
    'a.js',
    '// TODO list, newest first\n// Marks a TODO as done\n// TODO -> DOING -> DONE\n// Adds a TODO: its title is trimmed',
  ],
  ['a.js', '/** @param todo the item */\n// todo: the item to add'],
  ['a.py', '"""TODO: a tiny to-do app."""\nSTATUS = "# TODO"'],
  ['a.go', 'ctx := context.TODO()'],
  ['README.md', 'TODO: write this'],
  ['vendor/x/a.go', '// TODO: theirs'],
  ['a.pb.go', '// Code generated by protoc. DO NOT EDIT.\n// TODO: theirs'],
  ['a.js', "class Shape {\n  area() {\n    throw new Error('Not implemented');\n  }\n}\nclass Square extends Shape {}"],
  ['a.js', "throw new HttpError('Not Implemented', 501);"],
  ['a.js', "throw new Error('Todo not found');"],
  ['a.js', 'export function noop() {}\nexport const onClose = () => {};\nrun().catch(() => {});'],
  ['a.js', 'export function flush(queue) {\n  // Nothing to do: writes are not buffered.\n}'],
  ['a.ts', 'class Cart {\n  constructor(private items: Item[]) {}\n}'],
  ['a.js', 'class Quiet extends Logger {\n  log(line) {}\n}'],
  ['a.js', 'function drain(next) {\n  while (next()) {}\n}'],
  ['a.py', 'class Empty(Exception):\n    pass\n\ntry:\n    f()\nexcept OSError:\n    pass'],
  ['a.py', 'class Store(Protocol):\n    def get(self, key): ...'],
  ['a.py', 'class Pipe:\n    def close(self):\n        pass'],
  [
    'a.py',
    'class Stream:\n    def read(self):\n        raise NotImplementedError(\n            "It must be implemented."\n        )',
  ],
  ['test_a.py', 'def test_group():\n    @group.command()\n    def test(name):\n        pass\n    assert run(test)'],
  ['a.py', 'def f(mode):\n    if mode:\n        raise NotImplementedError("Pipes are not supported")'],
  ['a.py', '@singledispatch\ndef show(x):\n    raise NotImplementedError'],
  ['a.py', '@overload\ndef f(x: int) -> int: ...'],
  ['a.py', '@click.group()\ndef cli():\n    pass'],
  ['a.py', 'class Shape(ABC):\n    @abstractmethod\n    def area(self):\n        raise NotImplementedError'],
  ['a.py', 'class Handler(BaseHTTPRequestHandler):\n    def log_message(self, *args):\n        pass'],
  ['a.py', 'class Money:\n    def __eq__(self, other):\n        return NotImplemented'],
  ['a.go', 'func (Literal) isNode() {}\nvar ErrNotImplemented = errors.New("not implemented")'],
  ['a_windows.go', 'func setUmask(mask int) {}'],
  ['a.test.js', "const store = { save() { throw new Error('not implemented'); } };"],
  ['a.test.js', "test.skipIf(isWindows)('links', () => check());\ntest('a', { skip: !hasGit }, () => check());"],
  ['a.test.js', "test('links', (t) => {\n  if (isWindows) return t.skip('no links');\n  check();\n});"],
  ['a.test.js', 'const run = hasDocker ? test : test.skip;\nexpect(lint("test.only(\'a\')")).toBe(1);'],
  ['a.test.js', "test('resolves', () => {\n  return load().then(check);\n});"],
  ['a.test.ts', '// @ts-expect-error\ntotal("3");'],
  ['a.test.js', "assert.equal(f(), 1);\nconsole.log('ok');\nprocess.exit(0);"],
  ['a.test.js', "if (isOld) {\n  t.skip('no fetch');\n  process.exit(0);\n}\ntest('a', check);"],
  ['a.js', 'const page = query.skip(10);'],
  ['test_a.py', '@pytest.mark.skipif(WINDOWS, reason="no links")\ndef test_a():\n    assert f()'],
  ['a_test.go', 'func TestA(t *testing.T) {\n\tif testing.Short() {\n\t\tt.Skip("slow")\n\t}\n\tcheck(t)\n}'],
  ['a_test.go', 'func TestMain(m *testing.M) {\n\tos.Exit(m.Run())\n}'],
  ['a.js', '// eslint-disable-next-line no-console -- this is the command’s output\nprint();'],
  ['a.go', 'f.Close() //nolint:errcheck // opened only for reading'],
  ['shop/__init__.py', 'from .cart import Cart  # noqa: F401'],
  ['a.py', 'from b import c  # noqa: F401 (re-exported)'],
  ['a.py', 'from b import (\n    c,  # noqa: F401\n)'],
  ['a.py', 'from b import c  # pylint: disable=unused-import'],
  ['a.py', 'from b import c  # pyright: ignore[reportUnusedImport]'],
  ['a.py', 'f()  # noqa: E501 a long address'],
  ['a.py', 'f()  # noqa: S603 — fixed arguments'],
  ['a.py', 'f()  # noqa: BLE001, plugins raise anything'],
  ['a.py', 'f()  # type: ignore[arg-type]  # the stubs are wrong'],
  ['a.py', 'f()  # pylint: disable=no-member  # set at run time'],
  ['a.py', 'f()  # nosec B603: fixed arguments'],
  ['a.js', 'f(); // eslint-disable-line eqeqeq -- null too'],
  ['a.js', '/* eslint-disable no-console -- this is a command */'],
  ['a.js', '// eslint-disable-next-line no-console (the output)'],
  ['a.ts', '// biome-ignore lint/style/noVar: hoisted'],
  ['a.go', 'f() //nolint:gosec // G703: the path is the user’s own'],
  ['a.go', '//lint:ignore SA1019 old servers need it'],
  ['a.c', 'f(); // NOLINT(cert-err33-c): cannot fail'],
  ['cli.js', 'if (help) {\n  usage();\n  process.exit(0);\n}\nrun();\nprocess.exit(0);'],
  ['cli.py', 'def main():\n    if done:\n        sys.exit(0)\n    run()\n    sys.exit(0)\n\nmain()'],
  ['main.go', 'func main() {\n\tif *version {\n\t\tos.Exit(0)\n\t}\n\trun()\n}'],
  ['server.js', "if (process.env.NODE_ENV !== 'test') {\n  app.listen(3000);\n}"],
  ['src/config.js', "export const file = process.env.NODE_ENV === 'test' ? ':memory:' : 'shop.db';"],
])('no sign in %s: %j', ([path, text]) => {
  expect(kindsIn(path, text)).toEqual([]);
});

test.for([
  [
    'moved down and indented',
    [{ path: 'a.js', before: '// TODO: x\nf();', after: 'if (a) {\n  f();\n  // TODO: x\n}' }],
    [],
  ],
  [
    'moved to another file',
    [
      { path: 'a.js', before: '// TODO: x' },
      { path: 'b.js', after: '/* TODO: x */' },
    ],
    [],
  ],
  ['on a line that was edited', [{ path: 'a.py', before: 'f(a)  # noqa', after: 'f(a, b)  # noqa' }], []],
  ['given other line ends', [{ path: 'a.js', before: '// TODO: x\n', after: '// TODO: x\r\n' }], []],
  ['in a file that was unreadable', [{ path: 'a.js', before: '\0id', after: '// TODO: x' }], []],
  ['beside an old one', [{ path: 'a.py', before: 'f(a)  # noqa', after: 'g(b)  # noqa\nf(a)  # noqa' }], [1]],
  ['in the place of another', [{ path: 'a.js', before: '// TODO: all', after: '\n// TODO: refunds' }], [2]],
])('a sign %s', ([, files, lines]) => {
  expect(newSigns(files, {}).map(({ line }) => line)).toEqual(lines);
});

test.for([
  ['Scaffold the service', true],
  ['Add the routes as stubs that throw "not implemented".', true],
  ['Replace the stubs with real code', false],
  ['Add refunds, with no stubs', false],
  ['Build a TODO app', false],
])('"%s" orders a stub: %s', ([words, orders]) => {
  const [sign] = signsIn('a.js', 'export function refund(order) {}', {});
  expect(isAskedFor(sign, words)).toBe(orders);
});

test('each character of any text is code, a string or a comment, and stays in its place', () => {
  const piece = fc.constantFrom(...'"\'`\\/*#\n([]=a ', '//', '/*', '*/', '"""', 'r#"', '😀');
  const path = fc.constantFrom('a.js', 'a.py', 'a.go', 'a.rs', 'a.php', 'a.dart', 'a.c');
  fc.assert(
    fc.property(path, fc.string({ unit: piece, maxLength: 40 }), (name, text) => {
      const { bare, code, comments } = sourceText(name, text);
      const laidOver = (top, under) => top.replace(/ /g, (_, at) => under[at]);
      expect([laidOver(bare, comments), laidOver(code, bare)]).toEqual([text, bare]);
      expect(code.replace(/[^\n]/g, '.')).toBe(text.replace(/[^\n]/g, '.'));
    }),
    { seed: 14, numRuns: cases(4000) },
  );
});

test('a note is found in a comment and in no string, whatever strings come before it', () => {
  const string = fc.string({ unit: fc.constantFrom(...'"\'`\\/*#\n', '// TODO: x', '# TODO: x') }).map(JSON.stringify);
  const language = fc.constantFrom(['a.js', '//'], ['a.py', '#'], ['a.go', '//'], ['a.rs', '//']);
  fc.assert(
    fc.property(language, fc.array(string), ([path, opener], strings) => {
      const text = [...strings.map((each) => `x = ${each}`), `${opener} TODO: y`].join('\n');
      expect(signsIn(path, text, {}).map(({ line }) => line)).toEqual([strings.length + 1]);
    }),
    { seed: 14, numRuns: cases(2000) },
  );
});
