import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { judgeCommand } from '../../src/engine/guard/command.ts';
import { MAX_CHARACTERS } from '../../src/engine/shell/limits.ts';
import { makeProject } from '../guard/project.ts';
import { cases } from '../support/cases.ts';

const { root, place, remove } = makeProject();
afterAll(remove);

const withoutGit = { ...place, disk: { ...place.disk, ignored: () => [], uncommitted: () => [] } };
const judge = (command: string) => judgeCommand({ role: 'worker' }, command, root, withoutGit);

const TOKENS = [
  ...'; && || | & ( ) { } $( ` " \' \\ < > >> <<E E <<< <( ${ $(( )) [[ ]] * ** ? [ ] ~ / .. . = , # - -- {} $x $@ $1'.split(
    ' ',
  ),
  ...'if then else fi for in do done while case esac f() f x= x+= cd pushd popd read eval echo printf cat'.split(' '),
  ...'rm cp mv ln sed find xargs git sh tar curl npx npm env node prettier stash checkout constructor __proto__'.split(
    ' ',
  ),
  ...'-i -c -r -I -C -exec -name -path -delete --write src test .env ${x%.*} {a,b} C:\\x'.split(' '),
  ...['\n', '\0', '\uFDD0', '\uFDD1', '\uFDD2', '\uFDD3', '\uD800'],
];
const shellLike = fc
  .array(fc.tuple(fc.constantFrom(...TOKENS), fc.constantFrom(' ', ' ', '')), { maxLength: 25, size: 'max' })
  .map((pairs) => pairs.flat().join(''));

test('any text gets a verdict', () => {
  const decided = fc.property(fc.oneof(shellLike, shellLike, fc.string({ unit: 'binary' })), (text) => {
    expect(judge(text).decision).toMatch(/^(?:allow|ask|deny)$/);
  });
  fc.assert(decided, { seed: 1, numRuns: cases(4000) });
});

test('no later line hides a forbidden first one', () => {
  fc.assert(
    fc.property(shellLike, (text) => judge(`rm test/app.test.js\n${text}`).decision === 'deny'),
    { seed: 2, numRuns: cases(1000) },
  );
});

test('quoted text is never judged', () => {
  const inert = fc.property(shellLike, (text) => {
    const quoted = `echo '${text.replaceAll("'", `'\\''`)}'; cat > src/a.js <<'THE_END'\n${text}\nTHE_END`;
    return judge(quoted).decision === 'allow';
  });
  fc.assert(inert, { seed: 3, numRuns: cases(1000) });
});

test('any token, repeated thousands of times, gets a verdict', () => {
  for (const token of TOKENS) {
    for (const text of [token.repeat(5000), `${token} `.repeat(5000), `rm ${token.repeat(5000)}`]) {
      expect(judge(text).decision, token).toMatch(/^(?:allow|deny)$/);
    }
  }
});

test.each([
  ['size', `echo ${'a'.repeat(MAX_CHARACTERS)}`, 'characters'],
  ['substitutions', `${'echo $('.repeat(100)}${')'.repeat(100)}`, 'levels'],
  ['subshells', `${'( '.repeat(1000)}true${' )'.repeat(1000)}`, 'levels'],
  ['unclosed substitutions', '<('.repeat(500_000), 'levels'],
  ['heredocs on one line', '<<E'.repeat(500_000), 'levels'],
  ['wrappers', `${'env '.repeat(100)}true`, 'levels'],
  ['a script that runs itself', `x='eval $x'; eval $x`, 'levels'],
  ['a variable that doubles', `x=ab; ${'x=$x$x; '.repeat(60)}`, 'steps'],
  ['an array that doubles', `x=(a); ${'x+=("${x[@]}"); '.repeat(60)}`, 'steps'],
  [
    'calls that double',
    `f0() { :; }; ${Array.from({ length: 25 }, (_, n) => `f${n + 1}() { f${n}; f${n}; };`).join(' ')} f25`,
    'steps',
  ],
  ['paths', `touch ${Array.from({ length: 6000 }, (_, n) => `f${n}`).join(' ')}`, 'paths'],
])('too much in %s is refused, naming the limit', (_, command, limit) => {
  expect(judge(command)).toMatchObject({ rule: 'command-limit', reason: expect.stringContaining(limit) });
});

test('a heredoc of a megabyte is judged by its target', () => {
  const body = 'rm -rf test > $x\n'.repeat(62_000);
  expect(judge(`cat > src/big.js <<'E'\n${body}E`).decision).toBe('allow');
  expect(judge(`cat > test/big.js <<'E'\n${body}E`).rule).toBe('worker-writes');
});

test('long nested loops are not refused for their length', () => {
  const items = Array.from({ length: 100 }, (_, n) => n).join(' ');
  expect(
    judge(`for a in ${items}; do for b in ${items}; do for c in ${items}; do touch /tmp/$a-$b-$c; done; done; done`)
      .decision,
  ).toBe('allow');
});
