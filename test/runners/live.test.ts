import { describe, expect, test } from 'vitest';
import { needs } from '../support/needs.ts';
import { check } from './live-run.ts';
import { projectFor, RUNNERS } from './projects.ts';

const LIVE = ['vitest', 'node', 'pytest', 'unittest', 'django', 'cargo', 'go', 'rspec', 'minitest', 'phpunit', 'ctest'];

describe.for(LIVE)('%s', (runner) => {
  function play(context, scenario) {
    if (runner !== 'vitest') needs(context, RUNNERS[runner].program);
    const { command, files } = projectFor(runner, scenario);
    return check(command, files);
  }

  test('only a run with a passing test is a pass', async (context) => {
    expect(await play(context, 'pass')).toMatchObject({ outcome: 'pass', tests: { passed: 1, failed: 0, skipped: 0 } });
    expect((await play(context, 'skipped')).outcome).toBe('no-tests');
    expect((await play(context, 'none')).outcome).toBe('no-tests');
  });

  test('the same failures have the same signatures in another folder, and another value has another', async (context) => {
    const first = await play(context, 'mixed');
    expect(first).toMatchObject({ outcome: 'fail', tests: { passed: 1, failed: 2, skipped: 1 } });
    expect(first.failures.map(({ name }) => name).join()).toMatch(/rounds.?wrong,.*totals.?wrong$/i);
    const { failures, errors, signature } = first;
    expect(await play(context, 'moved')).toMatchObject({ failures, errors, signature });
    expect((await play(context, 'changed')).failures[1].signature).not.toBe(failures[1].signature);
  });

  test('code that does not compile fails in the same way twice, and nothing excuses it', async (context) => {
    const first = await play(context, 'broken');
    expect(first).toMatchObject({
      outcome: 'fail',
      failures: undefined,
      output: expect.stringMatching(/error|expected/i),
    });
    expect((await play(context, 'broken')).signature).toBe(first.signature);
  });
});
