import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCheck } from '../../src/engine/checks/check-result.ts';
import { awaitingTests } from '../../src/engine/checks/missing-tests.ts';
import { firstLines, gist } from '../../src/engine/gist.ts';
import { cases } from '../support/cases.ts';
import { build } from './cooperate.ts';
import { missionWith, planOf } from './memory-mission.ts';

const sentence = fc
  .array(fc.constantFrom('cart', 'src/a.js', 'total()', 'e.g. this', '`a. b`', '1.5'), { minLength: 1, maxLength: 30 })
  .map((words) => `The ${words.join(' ')} works.`);

test('a shortened text is its first whole sentences, and says that there was more', () =>
  fc.assert(
    fc.property(fc.array(sentence, { minLength: 1 }), fc.integer({ min: 1, max: 600 }), (sentences, max) => {
      const starts = sentences.map((_, at) => sentences.slice(0, at + 1).join(' '));
      const fitting = starts.findLast(({ length }) => length <= max) ?? starts[0];
      expect(gist(starts.at(-1), max)).toBe(fitting === starts.at(-1) ? fitting : `${fitting} […]`);
      expect(firstLines(sentences.join('\n'), max)).toMatch(/works\.(?:\s\[…\])?$/);
    }),
    { seed: 20270104, numRuns: cases(2000) },
  ));

test('a text with no sentence in it is still bounded', () => {
  expect(gist('x'.repeat(1_000_000), 300)).toBe(`${'x'.repeat(300)} […]`);
});

const PATHS = ['web/test/old.test.js', 'tests/test_old.py'];
const NO_MODULE = `E
======================================================================
ERROR: test_cart (unittest.loader._FailedTest.test_cart)
----------------------------------------------------------------------
ImportError: Failed to import test module: test_cart
ModuleNotFoundError: No module named 'tests.test_cart'

----------------------------------------------------------------------
Ran 1 test in 0.000s

FAILED (errors=1)`;

test.for([
  ['node --test ./test/cart.test.js', "Could not find '/p/test/cart.test.js'", ['test/cart.test.js']],
  ['pytest tests/test_cart.py', 'ERROR: file or directory not found: tests/test_cart.py', ['tests/test_cart.py']],
  ['python -m unittest tests.test_cart', NO_MODULE, ['tests/test_cart.py']],
  ['cargo test --test cart', 'error: no test target named `cart`', ['tests/cart.rs']],
  ['npx jest cart', 'No tests found, exiting with code 1', []],
  ['tsc && node --test test/cart.test.js', 'src/sum.ts(1,1): error TS1005', undefined],
  ['cd web && node test/old.test.js', 'Error: old.test.js:3 is wrong', undefined],
  ['node src/cart.js', "Error: Cannot find module '/p/src/cart.js'", undefined],
])('`%s` after %j waits for %j', ([command, output, files]) => {
  const result = readCheck(command, { code: 1, output, timedOut: false, ms: 1 });
  expect(awaitingTests([result], PATHS, {})[0]?.files).toEqual(files);
});

test('an early instruction outlasts later small talk, and a check’s result from other files is not passed on', async () => {
  const features = ['a', 'b'].map((id) => ({ id, description: id, check: `check ${id}` }));
  const run = (command) => (command === 'slow' ? { ms: 60_000 } : {});
  const w = await missionWith(planOf({ checks: ['slow'], features }), {}, { run });
  for (const words of ['Use tabs.', ...Array(8).fill('How is it going?')]) await w.say(words, 'conversation');
  await build(w, 'a');
  const { brief } = await w.dispatch('worker', ['b']);
  expect(brief).toContain('The person said: Use tabs.');
  expect(brief).toMatch(/^Mission-wide check: `slow`$/m);
});

test('after a fix, the validator gets the findings and not the output of a check that has passed since', async () => {
  const w = await missionWith(planOf({ features: [{ id: 'a', description: 'a', check: 'check a' }] }));
  const turn = async (role, red, fields = {}) => {
    const sent = await w.dispatch(role, ['a']);
    w.edit(role === 'worker' ? 'src/a.js' : 'test/a.test.js', red);
    await w.reply(sent.lease, fields);
    return sent.brief;
  };
  await turn('worker', []);
  await turn('validator', ['check a'], { verdict: 'FAIL', issues: [{ description: 'It rounds twice.' }] });
  expect((await turn('worker', [])).match(/Error: check a/g)).toHaveLength(1);
  const brief = await turn('validator', []);
  expect([brief.includes('HIGH: It rounds twice.'), brief.includes('Error: check a')]).toEqual([true, false]);
});
