import { expect, test } from 'vitest';
import { handoff, obedient, readEvents, readState, write } from '../support/index.ts';
import { feature, mission } from './shop.ts';

const SUITE = `import assert from 'node:assert';
import test from 'node:test';
import * as cart from '../src/cart.mjs';
test('totals the cart', { skip: !cart.total }, () => assert.equal(cart.total([1, 2]), 3));
`;

test.for(['dot', 'junit'])(
  'with the %s reporter, an all-skipped run is sent back and a failing test is named',
  async (name) => {
    const heard = [];
    const { cwd } = await mission(
      {
        main: obedient({
          features: [feature('a', { check: `node --test --test-reporter=${name} test/cart.test.mjs` })],
        }),
        *worker() {
          for (const total of ['undefined', '() => 7', '([a, b]) => a + b']) {
            yield write('src/cart.mjs', `export const total = ${total};\n`);
            heard.push((yield handoff()).text);
          }
        },
      },
      { files: { 'test/cart.test.mjs': SUITE, 'src/cart.mjs': '' } },
    );
    expect(heard).toEqual([expect.stringContaining('No test ran'), expect.stringMatching(/totals the cart.*7 == 3/s)]);
    expect(heard.join()).not.toContain('<testcase');
    const results = readEvents(cwd, 'checked').flatMap((event) => event.results);
    expect(results.flatMap(({ failures = [] }) => failures)).toEqual([
      { name: expect.stringMatching(/totals the cart$/), signature: expect.any(String) },
    ]);
    expect([results.at(-1).tests, readState(cwd).phase]).toEqual([{ passed: 1, failed: 0, skipped: 0 }, 'complete']);
  },
);
