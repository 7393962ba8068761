import { Script } from 'node:vm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holdsBehaviour } from '../../src/engine/ecosystems/file-kinds.ts';
import { natureOf } from '../../src/engine/proof/change/nature.ts';
import { takeOut } from '../../src/engine/proof/change/take-out.ts';
import { mutantsOf, withEdit } from '../../src/engine/proof/mutants/mutants.ts';
import { cases } from '../support/cases.ts';

const whole = (path: string, text: string) => ({ path, text, lines: text.split('\n').map((_, at) => at) });
const aftersOf = (path: string, text: string) => mutantsOf([whole(path, text)], 99).map(({ after }) => after.trim());
const SEEDED = { seed: 14, numRuns: cases(2000) };

test.for([
  ['a.js', 'if (a < b) go();', ['if (!(a < b)) go();', 'if (a >= b) go();']],
  ['a.js', 'const f = (a) => g(a, 2);', ['const f = (a) => undefined;', 'const f = (a) => g(a, 3);']],
  ['a.js', 'cart.add(item);', ['']],
  ['a.js', 'const a = /["+]/; // a + b', ['const a = /XX["+]/; // a + b']],
  ['a.ts', 'const a: Map<A, B> = b;', []],
  ['a.vue', '<p v-if="a > b">1</p>\n<script>\nlet a = true;\n</script>', ['let a = false;']],
  ['a.py', 'if a and b:\n    self.a = b', ['if not (a and b):', 'pass', 'if a or b:']],
  ['a.py', 'def f(*a):\n    """Gives 1 + 1."""\n    return a  # 2', ['return None  # 2']],
  ['a.go', 'if a := f(); a {\n\tvar b *T = c*d\n}', ['if a := f(); !(a) {', 'var b *T = c/d']],
  ['a.rs', "fn f<'a>(a: &'a T) -> bool { true }", ["fn f<'a>(a: &'a T) -> bool { false }"]],
  ['a.rb', 'return a if b', ['return a unless b', 'return nil if b']],
  ['A.java', "return a == 'x';", ["return a != 'x';"]],
  ['a.sh', 'echo "hi" > a/b # 1', ['echo "XXhi" > a/b # 1']],
])('%s: %s', ([path, text, afters]) => {
  expect(aftersOf(path, text).sort()).toEqual(afters.toSorted());
});

test.for([
  ['a.js', "import {\n  a,\n} from 'a';\nconst b = require('b');\nexport * from 'c';\n/* 1 +\n 2 */\n'use strict';"],
  ['a.js', "import './a.js';\nimport * as b from 'b';"],
  ['a.ts', "type A =\n  | 'a'\n  | 1;\nexport interface B {\n  b: true;\n}"],
  ['a.py', 'from a import (\n    b,\n)\n__all__ = [\n    "b",\n]'],
  ['a.go', 'package a\nimport (\n\t"fmt"\n)'],
  ['a.c', '#include "a.h"'],
  ['a.rs', 'use a::*;\n#[cfg(test)]\nmod tests {\n    fn a() { assert!(1 + 1 == 2); }\n}'],
])('nothing in %s is mutated: %s', ([path, text]) => {
  expect(aftersOf(path, text)).toEqual([]);
});

test('mutants are spread over files and lines, and the likeliest comes first', () => {
  const files = [whole('a.js', 'x = 1 + 2 + 3 + 4;\nif (a) b = c;\ny = 5 - 6;'), whole('b.js', 'z = a * b;')];
  const places = mutantsOf(files, 4).map(({ path, line }) => `${path}:${line}`);
  expect(places.slice(0, 2)).toEqual(['a.js:2', 'b.js:1']);
  expect(new Set(places).size).toBe(4);
});

const { expression } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom('a', '1', 'true', '"a // b"', "'if (a)'", '`a + b`', '/[/"]+/', 'a.b[0]', '[]'),
    fc
      .tuple(tie('expression'), fc.constantFrom('+', '*', '<', '===', '&&', '%'), tie('expression'))
      .map((parts) => `(${parts.join(' ')})`),
    tie('expression').map((inner) => `f(${inner}, (x) => ${inner})`),
  ),
}));
const FORMS = ['return #;', 'if (#) {\n  g(#);\n}', 'a.b = #; // + 1', 'g(\n  #,\n);', '/* # */', 'a += #;'];
const statement = fc.tuple(fc.constantFrom(...FORMS), expression).map(([form, inner]) => form.replaceAll('#', inner));

test('a mutant of JavaScript parses, and alters one written line of code', () => {
  fc.assert(
    fc.property(fc.array(statement, { maxLength: 6 }), fc.uniqueArray(fc.nat(12)), (statements, lines) => {
      const text = `function run() {\n${statements.join('\n')}\n}`;
      const mutants = mutantsOf([{ path: 'a.js', text, lines }], 6);
      expect(new Set(mutants.map((mutant) => withEdit(text, mutant))).size).toBe(mutants.length);
      for (const mutant of mutants) {
        const after = withEdit(text, mutant);
        expect(lines).toContain(mutant.line - 1);
        expect(() => new Script(after), after).not.toThrow();
        expect(natureOf(takeOut('a.js', after, [{ before: text, after }]))).not.toBe('remarks');
      }
    }),
    SEEDED,
  );
});

test('any text in any language gives mutants of the lines as they are', () => {
  const text = fc.array(fc.constantFrom(...'if return => ( ) { } " \' ` / * # + 1 a : ; \\ é \n \r\n'.split(' '), ' '));
  fc.assert(
    fc.property(fc.constantFrom('js', 'py', 'go', 'rs', 'rb', 'vue', 'sh', 'c'), text, (extension, parts) => {
      const file = whole(`a.${extension}`, parts.join(''));
      const wrong = mutantsOf([file], 6).filter(
        ({ line, before, after }) => before !== file.text.split('\n')[line - 1] || after === before || /\n/.test(after),
      );
      expect(wrong).toEqual([]);
    }),
    SEEDED,
  );
});

const someLines = fc.array(fc.constantFrom('a', 'b', 'c', '}', ''), { maxLength: 12 }).map((all) => all.join('\n'));

test('to take out every worker’s change gives the file as it was', () => {
  fc.assert(
    fc.property(someLines, someLines, someLines, (first, second, third) => {
      const versions = [
        { before: first, after: second },
        { before: second, after: third },
      ];
      expect(takeOut('a.js', third, versions).without).toBe(first);
    }),
    SEEDED,
  );
});

test('others’ changes to other lines stay, whether they came between or after', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(4), { minLength: 1 }), (editors) => {
      const textAfter = (...done) =>
        editors.map((by, at) => `${done.includes(by) ? 'new' : 'old'} ${at}\n-${at}`).join('\n');
      const file = takeOut('a.js', textAfter(1, 2, 3, 4), [
        { before: textAfter(), after: textAfter(1) },
        { before: textAfter(1, 2), after: textAfter(1, 2, 3) },
      ]);
      expect(file.without).toBe(textAfter(2, 4));
      expect(file.lines).toEqual(editors.flatMap((by, at) => (by % 2 ? 2 * at : [])));
    }),
    SEEDED,
  );
});

test.for([
  ['remarks', 'a.ts', 'f(a);', '// Why.\ninterface A { a: 1 }\nf(\n  a\n);'],
  ['remarks', 'a.svelte', '<p>a</p><script>f()</script>', '<p>b</p><script>f()</script>'],
  ['removal', 'a.js', "import { a, b } from 'a';\na();\nb();", "import { a } from 'a';\na();"],
  ['code', 'a.js', 'if (!a) b();', 'if (a) b();'],
  ['code', 'a.py', 'if a:\n    b()\nc()', 'if a:\n    b()\n    c()'],
])('a change is of %s in %s: %s', ([nature, path, before, after]) => {
  expect(natureOf(takeOut(path, after, [{ before, after }]))).toBe(nature);
});

test('paths say what a test must show', () => {
  const held = ['src/config.js', 'app/models.py', 'cmd/main.go', 'src/App.vue', 'bin/run.sh', 'src/docs/page.ts'];
  const exempt = ['docs/conf.py', '.eslintrc.js', 'vite.config.ts', 'setup.py', 'a/migrations/1.py', 'a.d.ts', 'a.erb'];
  expect([...held, ...exempt].filter(holdsBehaviour)).toEqual(held);
});
