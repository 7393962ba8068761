import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCheck } from '../../src/engine/checks/check-result.ts';
import { runCheckCommand } from '../../src/io/process/check.ts';
import { runShell } from '../../src/io/process/shell.ts';
import { cases } from '../support/cases.ts';
import { scratch } from '../support/index.ts';

// Far more than a pipe holds, so that a reader which ends early would kill the writer before it exits.
const cwd = scratch({ suite: 'echo ok\nseq 200000 || exit 7\nexit "$1"\n', 'notes.txt': 'fine\n' });
const run = (command) => runCheckCommand(command, { cwd, timeoutMs: 60_000 });

test.each([
  'SUITE 2>&1 | tail -20',
  'SUITE | head -1',
  'SUITE | grep -q ok',
  'SUITE |& tee /dev/null | head -3 | wc -l',
  'cd . && (SUITE | tail) && true',
  'true | SUITE | cat',
  "sh -c 'SUITE | tail'",
  'bash -ec "SUITE | head -1"',
  'set -e; set -o pipefail; SUITE | head -1',
  'out=$(SUITE | tail -1) && test -n "$out"',
  'if SUITE | grep -q ok; then true; else false; fi',
  'SUITE | grep -q FAIL && exit 1 || exit 0',
  'SUITE <<EOF | tail -1 # a comment\nit’s | input\nEOF',
  'for n in 1 2; do SUITE | tail -1; done',
])('`%s` passes exactly when the suite does', async (form) => {
  const codes = [0, 3].map(async (code) => (await run(form.replace('SUITE', `sh suite ${code}`))).code);
  expect(await Promise.all(codes)).toEqual([0, 3]);
});

test.each([
  'yes | head -1',
  'sh suite 143 | tail -1 & wait',
  'grep -c TODO notes.txt | grep -qx 0',
  '! ls nothing 2>/dev/null | grep .',
  '(sh suite 2 || true) | grep -q ok',
  'echo "a | b" \\| `echo c | cat`',
])('`%s` still passes', async (command) => expect((await run(command)).code).toBe(0));

test('the failure says where it came from, and a last stage that fails still counts', async () => {
  expect((await run('sh suite 1 | tail -1')).output).toMatch(/^200000\nA program before a pipe exited with 1\./);
  expect((await run('sh suite 0 | grep -q missing')).code).toBe(1);
});

test('a failing summary fails a script that piped it away, but not a check that asks for a failure', () => {
  const outcome = (command, output) => readCheck(command, { code: 0, timedOut: false, ms: 1, output }).outcome;
  expect(outcome('npm test', '# pass 1\n# fail 1\n')).toBe('fail');
  expect(outcome('! npm test', '# pass 1\n# fail 1\n')).toBe('pass');
  expect(outcome('npm test', `# pass 1\n# fail 1\n${'later\n'.repeat(20)}# pass 4\n# fail 0\n`)).toBe('pass');
});

test('watching its pipes changes neither what a sound command prints nor its exit code', async () => {
  const { command } = fc.letrec((tie) => ({
    command: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('echo "é | 😀"', "echo 'it'\\''s'", 'cat notes.txt', 'echo a\\|b 2>&1'),
      fc.tuple(tie('command'), fc.constantFrom('cat', 'sort', 'tail -1')).map(([a, b]) => `${a} | ${b}`),
      fc.tuple(tie('command'), fc.constantFrom(' && ', '; ', '\n'), tie('command')).map((parts) => parts.join('')),
      tie('command').map((inner) => `( ${inner} )`),
      tie('command').map((inner) => `echo "$( ${inner} )"`),
      tie('command').map((inner) => `sh -c '${inner.replaceAll("'", "'\\''")}'`),
    ),
  }));
  await fc.assert(
    fc.asyncProperty(command, async (text) => {
      const { code, output } = await runShell(text, { cwd, timeoutMs: 60_000 });
      expect(await run(text)).toMatchObject({ code, output });
    }),
    { seed: 5, numRuns: cases(60) },
  );
});
