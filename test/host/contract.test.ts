import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { unprovenIn } from '../../src/engine/proof/unproven.ts';
import { replay } from '../../src/io/journal/replay.ts';
import { stage } from '../run/rig.ts';
import {
  bash,
  needs,
  obedient,
  obey,
  openSession,
  read,
  readEvents,
  readState,
  report,
  say,
  unseen,
  writePlan,
} from '../support/index.ts';
import { castOf, endings, feature, fileIn, mission, ONE, setting } from './shop.ts';

const TASK = 'This is a shop. Add a cart. Print a receipt.';
const STATEMENTS = '\nR1: This is a shop.\nR2: Add a cart.\nR3: Print a receipt.\n';
const PLAN = { general: ['R1'], features: [feature('a', { covers: ['R2', 'R3'] })] };
const answers = (changed = {}) =>
  ['R1', 'R2', 'R3'].map((id) => ({ id, result: 'met', evidence: 'Seen.', ...changed[id] }));
const unproven = (cwd: string) => unprovenIn(replay(join(cwd, '.mission')).mission);
const leased = (cwd: string) => readEvents(cwd, 'leased').map(({ grant }) => `${grant.role} ${grant.features}`);

function* findsNoReceipt({ features }) {
  const R3 = features.includes('fix-R3') ? {} : { result: 'unmet', evidence: 'Nothing is printed.' };
  yield report({ requirements: answers({ R3 }) });
}

test('a plan that leaves out a statement is refused, and one that is unmet gets a fix', async () => {
  const heard = {};
  const { cwd } = await mission(
    {
      *main({ text }) {
        heard.protocol = text;
        heard.refusal = (yield writePlan({ ...PLAN, features: [feature('a', { covers: ['R2'] })] })).text;
        yield* obey(yield writePlan(PLAN));
      },
      validator: findsNoReceipt,
    },
    { prompt: `/enter-mission ${TASK}`, settings: { allowedChecks: ['sh check.sh a'] } },
  );
  expect(heard.protocol).toContain(STATEMENTS);
  expect(heard.refusal).toContain('\nR3: Print a receipt.');
  expect(leased(cwd)).toEqual(['worker a', 'validator a', 'worker fix-R3', 'validator fix-R3']);
  expect(readState(cwd).phase).toBe('complete');
  expect(unproven(cwd).filter(({ kind }) => kind === 'unmet')).toEqual([]);
});

test('a direct run holds the adviser’s plan to the statements, and fixes what is unmet', async () => {
  const heard = {};
  const plan = {
    general: ['R1'],
    features: [{ id: 'a', description: 'A', check: 'test -f a.txt', covers: ['R2', 'R3'] }],
  };
  const place = await stage(
    {
      *adviser({ text }) {
        heard.brief = text;
        heard.refusal = (yield say(`PLAN: ${JSON.stringify(ONE)}`)).text;
        yield say(`PLAN: ${JSON.stringify(plan)}`);
      },
      validator: findsNoReceipt,
    },
    { settings: { allowedChecks: ['test -f a.txt'] } },
  );
  await place.run('--direct', TASK);
  expect(heard.brief).toContain(STATEMENTS);
  expect(heard.refusal).toContain(STATEMENTS);
  expect([leased(place.cwd).slice(3), readState(place.cwd).phase]).toEqual([
    ['worker fix-R3', 'validator fix-R3'],
    'complete',
  ]);
});

test('a spec is split and masked, outlasts compaction, and reaches the last validator with the person’s words', async () => {
  const [inSpec, inWords] = ['Xk39fjq20Lm84zPa', 'Qw81mzt55Vb27nRc'];
  const files = { 'docs/spec.md': `- Add a cart\n- Log in with password: ${inSpec}\n`, 'README.md': 'One. Two.\n' };
  const place = setting({}, files);
  const heard = {};
  const cast = castOf({
    *main() {
      heard.compacted = (yield say('NEEDS HUMAN: Shall I begin?')).text;
      yield say('Noted.');
      yield* obey(yield writePlan(PLAN));
    },
    *validator({ text }) {
      heard.brief = text;
      heard.refusal = (yield report({ requirements: answers().slice(0, 2) })).text;
      yield report({ requirements: answers({ R3: { result: 'unverified', evidence: 'No account.' } }) });
    },
  });
  const session = await openSession({ ...place, cast });
  await session.send('/enter-mission Implement docs/spec.md and update README.md');
  await session.send('/compact');
  await session.send('Begin');
  await session.send(`Make the cart blue.  The API key is ${inWords}.`);
  await session.until(() => readState(place.cwd).phase === 'complete');
  await session.close();
  expect(heard.compacted).toMatch(/\nR2: Add a cart\nR3: Log in with password: \[redacted\]\n(?!R4)/);
  expect(heard.brief).toContain('\nR2: Add a cart\n');
  expect(heard.brief).toContain('The person said: Make the cart blue.  The API key is [redacted]');
  expect(heard.refusal).toContain('R3 is unverified');
  expect(fileIn(place.cwd, '.mission/journal.jsonl')).not.toMatch(new RegExp(`${inSpec}|${inWords}`));
  expect(unproven(place.cwd)).toContainEqual({ kind: 'unverified', text: expect.stringMatching(/^R3 .*No account/) });
});

test('a PASS from a validator that used no tool is sent back', async () => {
  const { cwd } = await mission({
    *validator() {
      expect((yield unseen(report())).text).toContain('without reading or running anything');
      yield read('src/a.js');
      yield report();
    },
  });
  expect([endings(cwd), readEvents(cwd, 'sent-back').length]).toEqual([['handed off', 'PASS'], 1]);
  expect(unproven(cwd).filter(({ kind }) => kind === 'no-tool')).toEqual([]);
});

const SERVER = `require('node:http')
  .createServer((_, response) => response.setHeader('content-type', 'text/html').end('<h1>Cart</h1>'))
  .listen(0, '127.0.0.1', function () {
    require('node:fs').writeFileSync('server.log', 'http://127.0.0.1:' + this.address().port);
  });
`;

test('the last validator opens the page, its screenshot is kept and its server is stopped', async (context) => {
  const chromium = `${needs(context, 'chromium')} --headless --no-sandbox --disable-gpu --disable-background-networking --disable-component-update --window-size=390,700`;
  const pass = () => report({ requirements: answers({ R2: { attachments: ['reports/cart.png'] } }) });
  const heard = {};
  const { cwd } = await mission(
    {
      main: obedient({ ...PLAN, start: 'node server.cjs' }),
      *validator({ text }) {
        heard.brief = text;
        heard.refusal = (yield pass()).text;
        yield bash('node server.cjs > /dev/null 2>&1 &');
        yield bash('until [ -s server.log ]; do sleep 0.1; done');
        heard.page = (yield bash(
          `${chromium} --screenshot=.mission/reports/cart.png --dump-dom "$(cat server.log)"`,
        )).text;
        yield pass();
      },
    },
    { prompt: `/enter-mission ${TASK}`, files: { 'server.cjs': SERVER } },
  );
  expect(heard.brief).toContain('last validator of the mission. Start the product with `node server.cjs`');
  expect(heard.refusal).toMatch(/no sign of using the product[\s\S]*reports\/cart.png is not a file/);
  expect(heard.page).toContain('<h1>Cart</h1>');
  expect(readFileSync(join(cwd, '.mission/reports/cart.png')).toString('latin1', 1, 4)).toBe('PNG');
  await expect(fetch(fileIn(cwd, 'server.log'))).rejects.toThrow();
  expect([leased(cwd), readState(cwd).phase]).toEqual([['worker a', 'validator a'], 'complete']);
  expect(unproven(cwd).filter(({ kind }) => kind === 'product-unused' || kind === 'attachment')).toEqual([]);
});
