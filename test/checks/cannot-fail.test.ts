import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cannotFail } from '../../src/engine/checks/cannot-fail.ts';
import { cases } from '../support/cases.ts';

test.for([
  'true',
  ':',
  '/bin/true',
  'exit 0',
  'echo "all good"',
  'echo "$(npm test)"',
  'CI=1 npm test || true',
  'npm test || :',
  'npm test || exit 0',
  'npm test; echo done',
  'npm test\necho "exit: $?"',
  'npm test; exit 0',
  'npm test || echo failed',
  'npm test && echo ok || echo failed',
  'cd app && npm test || true',
  'npm test &',
  'npm test & wait',
  'true || npm test',
  'exit 0; npm test',
  '! false',
  '(npm test; true)',
  '{ npm test || true; } 2>/dev/null',
  'echo a | true',
  'set -e; npm test || true',
  'set -e; set +e; npm test; echo done',
  'if npm test; then echo ok; else echo failed; fi',
  'for f in *.js; do node "$f" || true; done',
  'sh -c "npm test || true"',
  `bash -lc 'sh -c "npm test; echo done"'`,
])('`%s` cannot fail', (command) => {
  expect(cannotFail(command)).toBe(true);
});

test.for([
  'npm test',
  'false',
  '(program || true) | grep -q x',
  '! program',
  '! program | grep -q x',
  'x || exit 1',
  'x || exit 1; echo done',
  'x || { echo failed; exit 1; }',
  'x || (echo failed; exit 1)',
  'x && exit 1 || true',
  'set -e; a; b',
  'set -euo pipefail; a; echo done',
  'set -o errexit; a; echo done',
  'sh -ec "a; echo done"',
  'a; b',
  'a || true; b',
  'npm test && echo ok',
  'npm test | tee log; echo done',
  'echo 1 | node cli.js',
  'npm test; s=$?; echo done; exit $s',
  'out=$(npm test)',
  'server & sleep 1; curl localhost',
  'npm test & wait $!',
  '. ./check.sh; echo done',
  'check() { x || exit 1; }; check; echo done',
  'if x; then echo ok; else exit 1; fi',
  'for f in *.js; do node "$f" || exit 1; done',
  'until curl localhost; do :; done',
  '[[ -f a ]]',
  ': "$' + '{TOKEN:?}"',
  'sh -c "$CHECK"',
  'echo "unclosed',
])('`%s` may fail', (command) => {
  expect(cannotFail(command)).toBe(false);
});

test('a command too deep to read may fail', () => {
  expect(cannotFail('$('.repeat(5000))).toBe(false);
});

test('bash passes every command that is said to be unable to fail, whatever its programs do', () => {
  const { command } = fc.letrec((tie) => {
    const two = (join) => fc.tuple(tie('command'), tie('command')).map(([a, b]) => join(a, b));
    return {
      command: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom('a', 'b', 'true', 'false', 'echo x', 'exit 0', 'exit 1', 'set -e', 'set +e', '! a'),
        ...['; ', ' && ', ' || '].map((operator) => two((a, b) => a + operator + b)),
        two((a, b) => `(${a}) || { ${b}; }`),
        two((a, b) => `if ${a}; then ${b}; fi`),
      ),
    };
  });
  const refused = fc.sample(command, { seed: 14, numRuns: 200 + cases(400) }).filter(cannotFail);
  const script = refused.map(
    (text) => `for A in 0 1; do for B in 0 1; do (${text}) >/dev/null; [ $? = 0 ] || echo '${text}'; done; done`,
  );
  const input = ['a() { return $A; }; b() { return $B; }', ...script].join('\n');
  expect(refused.length).toBeGreaterThan(50);
  expect(spawnSync('bash', { input, encoding: 'utf8' })).toMatchObject({ stdout: '', stderr: '' });
});
