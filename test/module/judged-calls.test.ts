import fc from 'fast-check';
import { expect, test } from 'vitest';
import { joined } from '../../src/module/handlers.ts';
import { trackJudgedCalls } from '../../src/module/judged-calls.ts';

const SIGNATURE = '12:session';

test('however calls overlap, the executables skip exactly those that the hook server judged', async () => {
  const calls = fc.array(fc.constantFrom('judged', 'declined', 'unasked'), { minLength: 1, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(fc.scheduler(), calls, async (scheduler, kinds) => {
      const later = () => scheduler.schedule(Promise.resolve());
      let variable: string | undefined;
      const judged = trackJudgedCalls({
        async setJudged(value) {
          await later();
          variable = value;
          return {};
        },
      });
      const flights = kinds.map(async (kind, index) => {
        const id = `call-${index}`;
        await later();
        if (kind !== 'unasked') await Promise.all([later(), judged.enter(id, SIGNATURE)]);
        if (kind !== 'judged') await judged.enter(id, undefined);
        await later();
        const skipped = variable === SIGNATURE || !!variable?.split(' ').includes(id);
        judged.leave(id);
        return skipped;
      });
      expect(await scheduler.waitFor(Promise.all(flights))).toEqual(kinds.map((kind) => kind === 'judged'));
      await scheduler.waitIdle();
      expect(variable).toBeUndefined();
    }),
    { seed: 7, numRuns: 300 },
  );
});

test('a call is not let in while a value that cannot be changed would hide it from the executables', async () => {
  let deny: string | undefined;
  const judged = trackJudgedCalls({ setJudged: async () => ({ deny }) });
  await judged.enter('a', SIGNATURE);
  deny = 'Locked.';
  await expect(judged.enter('b', undefined)).rejects.toThrow('Locked.');
});

test.for([
  [{ deny: 'ours' }, { allow: true }, { deny: 'ours' }],
  [{ deny: 'ours' }, { ask: 'theirs' }, { deny: 'ours' }],
  [{ ask: 'ours' }, { allow: true }, { ask: 'ours' }],
  [{ ask: 'ours' }, { deny: 'theirs' }, { deny: 'theirs' }],
  [{ context: 'a' }, { allow: true, additionalContext: ['b'] }, { allow: true, additionalContext: ['a', 'b'] }],
])('the stricter of %j and another hook’s %j stands', ([ours, theirs, result]) => {
  expect(joined(ours, theirs)).toEqual(result);
});
