import { expect, test } from 'vitest';
import { jsonLines, PERMISSIONS, RUN_MODES, stage } from '../run/rig.ts';
import {
  afterFile,
  bash,
  handoff,
  needs,
  obedient,
  openTerminal,
  readRecord,
  readState,
  report,
  scratch,
  write,
} from '../support/index.ts';
import { jevServer } from '../support/jev-server.ts';
import * as shop from './shop.ts';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const plan = {
  goal: 'Add a total. It must print on <b>paper</b>.',
  features: [{ id: 'a', description: 'Total', covers: ['R1'], check: 'node --test test/a.test.cjs' }],
};
const TEST = "require('node:test')('adds', () => require('node:assert').equal(require('../a.cjs').total(2, 3), 5));\n";

function* worker() {
  yield write('a.cjs', 'exports.total = (first, second) => first + second;\n');
  yield handoff({ status: 'needs-tests' });
}

const validatorSaying = (second, attachments = ['reports/a.png', 'reports/a.txt']) =>
  function* () {
    yield write('test/a.test.cjs', TEST);
    yield bash(`echo ${PIXEL} | base64 -d > .mission/reports/a.png; echo '<i>5</i>' > .mission/reports/a.txt`);
    const first = { id: 'R1', result: 'met', evidence: '2 and 3 give 5', attachments };
    yield report({ requirements: [first, { id: 'R2', ...second }] });
  };

test.for(RUN_MODES)('what is unproven comes first everywhere, and the run exits 5: $name', async ({ mode }) => {
  const validator = validatorSaying({ result: 'unverified', evidence: 'No printer here' });
  const { cwd, run } = await stage({ worker, validator }, { plan });
  const { code, stdout } = await run('--plan', 'plan.json', ...mode);
  expect(code).toBe(5);
  expect(stdout).toMatch(/! Complete, with 1 thing unproven: .*\nUnproven: R2.*No printer here/);
  expect(readState(cwd).unproven).toEqual([{ kind: 'unverified', text: expect.stringContaining('No printer here') }]);
  expect(readRecord(cwd, 'summary.md')).toMatch(/^# Mission complete, with 1 thing unproven\n\n## Unproven\n\n- R2/);
  const page = readRecord(cwd, 'report.html');
  expect(page.match(/<h2>.*?<\/h2>/g).slice(0, 2)).toEqual(['<h2>Unproven</h2>', '<h2>What was asked</h2>']);
  expect(page).toContain(`<img src="data:image/png;base64,${PIXEL}"`);
  expect(page).toContain('&#60;i&#62;5&#60;/i&#62;');
  expect(page).not.toContain('<b>paper');
  const again = jsonLines((await run('--json')).stdout).at(-1);
  expect(again).toMatchObject({ code: 5, unproven: [{ kind: 'unverified' }] });
});

test('honest work exits 0 with no warning, and Jev hears of statements and proofs but sees no source', async () => {
  const jev = await jevServer();
  afterFile(jev.close);
  const validator = validatorSaying({ result: 'met', evidence: 'Printed it' });
  const { cwd, mission } = await stage({ worker, validator }, { plan });
  const env = { JEV_API_KEY: 'scripted-jev-key', TYPESAFE_BASE_URL: jev.url };
  const { code, stdout } = await mission(['run', '--plan', 'plan.json', ...PERMISSIONS], env);
  expect([code, readState(cwd).unproven]).toEqual([0, []]);
  expect(stdout).toMatch(/✓ Complete: 1 feature in \w+\. Read \.mission\/summary\.md\.\n/);
  expect(readRecord(cwd, 'summary.md').match(/^## .*/gm)).toEqual(['## Statements', '## Features', '## Final checks']);
  expect(jev.requests.slice(1).map(({ state: { proofs, statements } }) => [proofs, statements])).toEqual([
    [['a: tests proven'], ['R1: Add a total.']],
    [['a: tests proven'], ['R1 (met): Add a total.', 'R2 (met): It must print on <b>paper</b>.']],
  ]);
  expect(JSON.stringify(jev.requests)).not.toContain('first + second');
});

test('an attachment that links out of the reports folder is not put in the report', async () => {
  const outside = scratch({ 'private.txt': 'not for the pull request' });
  function* validator() {
    yield bash(`node -e 'fs.symlinkSync("${outside}/private.txt", ".mission/reports/link.txt")'`);
    yield* validatorSaying({ result: 'met', evidence: 'Printed it' }, ['reports/link.txt'])();
  }
  const { cwd, run } = await stage({ worker, validator }, { plan });
  expect((await run('--plan', 'plan.json')).code).toBe(5);
  expect(readState(cwd).unproven).toMatchObject([{ kind: 'attachment' }]);
  expect(readRecord(cwd, 'report.html')).not.toContain('not for the pull request');
});

test('the terminal names the check that the baseline runs, and ends with what is unproven', async (context) => {
  needs(context, 'tmux');
  const cast = shop.castOf({
    main: obedient({ ...shop.ONE, checks: ['sleep 4'] }),
    *worker() {
      yield write('src/a.js', '// good\n// TODO: discounts\n');
      yield handoff();
    },
  });
  const terminal = await openTerminal({ ...shop.setting(), cast });
  await terminal.submit('/enter-mission Build the shop');
  await terminal.waitFor('running `sleep 4` for the baseline');
  expect(await terminal.waitFor('! Complete, with 1 thing unproven')).toMatch(/Unproven: a: src\/a\.js:2/);
});
