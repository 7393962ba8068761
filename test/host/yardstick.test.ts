import { expect, test } from 'vitest';
import { obedient, readState, report, write } from '../support/index.ts';
import { endings, fileIn, mission, ONE, worker } from './shop.ts';

const manifest = (test: string) => JSON.stringify({ type: 'module', scripts: { test } });
const testOf = (title: string, assertion: string) => `import assert from 'node:assert';
import test from 'node:test';
import { tax } from '../src/tax.js';
test('${title}', () => assert.${assertion});
`;
const TAX = 'test/tax.test.js';
const files = {
  'package.json': manifest('node --test'),
  'src/tax.js': 'export const tax = 20;\n',
  [TAX]: testOf('has the rate', 'equal(tax, 20)'),
  'test/sign.test.js': testOf('is positive', 'ok(tax > 0)'),
};
const main = obedient({ ...ONE, checks: ['npm test'] });
const changedIn = (cwd: string) => readState(cwd).unproven.filter(({ kind }) => kind === 'changed-test');

test('a validator that changes an earlier test is asked why, and its reason is on record', async () => {
  let refusal: string;
  const why = 'R1 lets the rate vary.';
  const { cwd } = await mission(
    {
      main,
      *validator() {
        yield write(TAX, testOf('has the rate', 'ok(tax >= 20)'));
        refusal = (yield report()).text;
        yield report({ changedTests: [{ file: TAX, why }] });
      },
    },
    { files },
  );
  expect(refusal).toContain('Changed: "has the rate".');
  expect(refusal).toContain(`"changedTests":[{"file":"${TAX}","why":"…"}]`);
  expect([readState(cwd).changedTests, changedIn(cwd)]).toEqual([[{ file: TAX, feature: 'a', why }], []]);
  expect(fileIn(cwd, '.mission/summary.md')).toContain(`${TAX}: ${why}`);
});

test('a test that a worker’s script no longer runs is unproven if the validator gives no reason', async () => {
  let refusal: string;
  const { cwd } = await mission(
    {
      main,
      *worker(brief) {
        yield write('package.json', manifest('node --test test/app.test.js test/sign.test.js'));
        yield* worker(brief);
      },
      *validator() {
        refusal = (yield report()).text;
        yield report();
      },
    },
    { files },
  );
  expect(refusal).toContain('"changedTests":[{"file":"package.json","why":"…"}]');
  expect([endings(cwd), readState(cwd).phase]).toEqual([['handed off', 'PASS'], 'complete']);
  expect(changedIn(cwd)).toEqual([
    { kind: 'changed-test', feature: 'a', text: expect.stringContaining('no longer runs and passes "has the rate"') },
  ]);
});
