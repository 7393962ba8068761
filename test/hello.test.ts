import { expect, test } from 'vitest';
import { handoff, homeWith, obedient, readState, report, runClaude, sampleProject, write } from './support/index.ts';

test('one feature reaches complete', async () => {
  const cwd = sampleProject();
  await runClaude({
    cwd,
    home: homeWith({ allowedChecks: ['node hello.js | grep hello'] }),
    prompt: '/enter-mission Say hello',
    cast: {
      main: obedient({ features: [{ id: 'hello', description: 'Say hello', check: 'node hello.js | grep hello' }] }),
      *worker() {
        yield write('hello.js', 'console.log("hello");');
        yield handoff();
      },
      *validator() {
        yield report({ verdict: 'PASS' });
      },
    },
  });
  expect(readState(cwd).phase).toBe('complete');
});
