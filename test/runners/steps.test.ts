import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runCheckCommand } from '../../src/io/process/check.ts';
import { runShell } from '../../src/io/process/shell.ts';
import { cases } from '../support/cases.ts';
import { scratch } from '../support/scratch.ts';

test('watching its steps changes neither what a command prints nor its exit code', async () => {
  const options = { cwd: scratch({ 'web/a': '' }), timeoutMs: 60_000 };
  const { command } = fc.letrec((tie) => ({
    command: fc.oneof(
      { maxDepth: 4, depthSize: 'large' },
      fc.constantFrom('echo "$? $A"', 'false', '(exit 3)', 'exit 4', '! true', 'A=1', 'cd web 2>/dev/null', 'ls'),
      fc
        .tuple(tie('command'), fc.constantFrom(' && ', ' || ', '; ', ' # note\n'), tie('command'))
        .map((parts) => parts.join('')),
      fc.tuple(tie('command'), tie('command')).map(([a, b]) => `if ${a}; then ${b}; fi`),
      tie('command').map((inner) => `for n in 1 2; do ${inner}; done`),
      tie('command').map((inner) => `( ${inner} )`),
    ),
  }));
  const property = fc.asyncProperty(command, async (text) => {
    const { code, output } = await runShell(text, options);
    expect(await runCheckCommand(text, options)).toMatchObject({ code, output });
  });
  await fc.assert(property, { seed: 13, numRuns: cases(150) });
});
