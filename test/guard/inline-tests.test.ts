import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { partsOf, sideOf } from '../../src/engine/ecosystems/inline-tests.ts';
import type { Actor } from '../../src/engine/guard/context.ts';
import { judgeSharedEdit } from '../../src/engine/guard/shared-files.ts';
import { makeProject } from './project.ts';

const SOURCE = 'pub fn one() -> u8 {\n    1\n}\n';
const MODULE = '#[cfg(test)]\nmod tests {\n    #[test]\n    fn t() { assert_eq!(super::one(), 1); }\n}\n';
const side = (before: string, after: string) => sideOf({ before: partsOf(before), after: partsOf(after) });

test.each([
  '#[cfg(test)] mod tests;',
  '#[cfg(test)]\n#[path = "t.rs"]\npub(crate) mod r#type;',
  '/// Tests.\n#[allow(unused)]\n#[cfg( test )]\n// why\nmod t {}',
  '#[cfg(all(not(miri), test, feature = "a,b"))] mod t {}',
])('%j is a test module', (text) => expect(side(SOURCE, `${SOURCE}\n${text}\n`)).toBe('tests'));

test.each([
  '#[cfg(not(test))] mod t {}',
  '#[cfg(any(test, unix))] mod t {}',
  '#[cfg(all(unix, not(test)))] mod t {}',
  '#[cfg(feature = "test")] mod t {}',
  '#[cfg(test)] fn helper() {} mod t {}',
  '#[cfg(test)]\nmod tests {\n#[test]\nfn it_works() {\nlet result = add(2, 2);\nassert_eq!(result, 4);\n}\n}',
])("%j is not the validator's", (text) => expect(partsOf(SOURCE + text).modules).toEqual([]));

test('no string, character, lifetime or comment hides a module, or passes for one', () => {
  const bait = fc
    .array(
      fc.constantFrom('{', '}', '#[cfg(test)] mod x {', '#[cfg(test)] mod y;', "'", '//', 'r#', ' ', 'é', '[', ')'),
    )
    .map((pieces) => pieces.join(''));
  const statement = fc.oneof(
    bait.map((text) => `let s = "${text}\\"/*\n\\\\";`),
    bait.map((text) => `let s = br##"${text}"#/*\\"##;`),
    bait.map((text) => `let s = r"${text}\\";`),
    bait.map((text) => `f(); // ${text} " /*\n`),
    bait.map((text) => `/* " /* ${text} */ ${text} */ f();`),
    fc
      .constantFrom("'{'", "'}'", `'"'`, "'\\''", "b'\\\\'", "'\\u{7d}'", "'🦀'")
      .map((char) => `let c = [${char},'}'];`),
    fc.constantFrom(
      "fn g<'a>(x: &'a str) -> &'a str { x }",
      "'r: loop { break 'r }",
      'let r#fn = 1;',
      "struct S<'a,'b>{}",
    ),
  );
  const item = fc.array(statement).map((statements) => `fn f() { ${statements.join(' ')} }`);
  const property = fc.property(item, item, item, (above, inside, below) => {
    const file = (a = '', b = '', c = '') => `${above}${a}\n#[cfg(test)]\nmod tests { ${inside}${b} }\n${below}${c}\n`;
    const more = ' fn more() {}';
    expect(partsOf(file()).modules).toHaveLength(1);
    expect(side(`${above}\n${below}\n`, file())).toBe('tests');
    const sides = [file(more), file('', more), file('', '', more), file(more, more)].map((text) => side(file(), text));
    expect(sides).toEqual(['source', 'tests', 'source', 'both']);
  });
  fc.assert(property, { seed: 13, numRuns: 500 });
});

test('white space counts inside a literal, and not as indentation or line endings', () => {
  const text = `${SOURCE}#[cfg(test)] mod t { const A: &str = "a b"; }\n`;
  expect(side(text, text.replace('a b', 'a  b'))).toBe('tests');
  expect(side(text, text.replaceAll('\n', '\r\n\t'))).toBe('neither');
});

const { root, place, write, remove } = makeProject();
afterAll(remove);
write('src/lib.rs', `${SOURCE}\n${MODULE}`);
write('src/bare.rs', SOURCE);
const judge = (actor: Actor, file_path: string, input: object, context = place) =>
  judgeSharedEdit(actor, { file_path, ...input }, root, context);
const edit = (old_string: string, new_string: string) => ({ old_string, new_string });
const OTHER = MODULE.replace('fn t', 'fn u');

test.each([
  ['the source', 'src/lib.rs', edit('    1\n', '    2\n'), ['worker']],
  ['the module', 'src/lib.rs', edit('(), 1)', '(), 2)'), ['validator']],
  ['both', 'src/lib.rs', { ...edit('one', 'two'), replace_all: true }, []],
  ['the module away', 'src/lib.rs', { content: SOURCE }, ['validator']],
  ['the module off', 'src/lib.rs', edit('cfg(test)', 'cfg(any())'), []],
  ['a first module', 'src/bare.rs', { content: SOURCE + OTHER }, ['validator']],
  ['a declaration', 'src/bare.rs', edit('pub fn', '#[cfg(test)]\nmod tests;\n\npub fn'), ['validator']],
  ['a file without one', 'src/bare.rs', edit('1', '2'), ['worker']],
  ['a new file with tests', 'src/new.rs', { content: SOURCE + OTHER }, []],
  ['a module into a new file', 'src/new.rs', { content: SOURCE + MODULE }, ['worker']],
  ['a test file', 'tests/it.rs', { content: SOURCE + OTHER }, ['validator']],
  ['ignored output', 'dist/gen.rs', { content: SOURCE + OTHER }, ['worker', 'validator', 'other']],
])('who may edit %s', (_, path, input, expected) => {
  const roles = ['worker', 'validator', 'other'] as const;
  expect(roles.filter((role) => judge({ role }, path, input).decision === 'allow')).toEqual(expected);
});

test("the person's testGlobs leave the module to the validator, and a feature's files still hold its worker", () => {
  const own = { ...place, layout: { testGlobs: ['checks/**'] } };
  expect(judge({ role: 'validator' }, 'src/lib.rs', edit('(), 1)', '(), 2)'), own).decision).toBe('allow');
  expect(judge({ role: 'worker', files: ['docs'] }, 'src/lib.rs', edit('u8', 'u16')).rule).toBe('feature-files');
});
