import { expect, test } from 'vitest';
import {
  bash,
  call,
  handoff,
  obedient,
  read,
  readEvents,
  readRecord,
  readState,
  report,
  write,
} from '../support/index.ts';
import { checkOf, endings, feature, mission, TWO, worker } from './shop.ts';

const briefs = (run, role) =>
  run.requestsOf(role).flatMap(({ text }) => /^\[MISSION BRIEF\][\s\S]*^End with .*/m.exec(text) ?? []);

test('a validator gets the feature’s diff and then the fix’s, and the next worker what was really built', async () => {
  const finding = `${'The total is off by one cent whenever three items are in the cart. '.repeat(12)}Round once.`;
  const run = await mission({
    main: obedient(TWO),
    *worker({ features: [id], attempt }) {
      const first = id === 'a' ? 'export const total = 1;\n\n\n\n\n' : '';
      yield write(`src/${id}.js`, `// good\n${first}${attempt > 1 ? 'export const rounded = 2;\n' : ''}`);
      yield handoff({ summary: attempt > 1 ? 'Rounded once.' : 'Added total(), in cents.' });
    },
    *validator({ features: [id], attempt }) {
      const fails = id === 'a' && attempt === 1;
      yield report(fails ? { verdict: 'FAIL', issues: [{ description: finding }] } : {});
    },
  });
  const [first, afterFix] = briefs(run, 'validator');
  expect(first).toMatch(/The diff of a:\n[\s\S]*^\+export const total = 1;/m);
  expect(first).toContain('You may write only tests');
  expect(first).toMatch(/A test to follow, test\/\w+\.test\.js:\n`{3}/);
  expect(afterFix).toMatch(/The diff of the fix to a:\n[\s\S]*^\+export const rounded/m);
  expect(afterFix).not.toMatch(/\+export const total/);
  const [onA, fixing, onB] = briefs(run, 'worker');
  expect(onA).toContain(`Check: \`${checkOf('a')}\` fails\nError: a is not good`);
  for (const brief of [fixing, afterFix]) expect(brief).toContain(finding);
  expect(onB).toContain('Built before, a (src/a.js): Added total(), in cents. Later: Rounded once.');
  expect(onB).toMatch(/What a built:\n[\s\S]*^\+export const total[\s\S]*^\+export const rounded/m);
});

test('a large diff goes by a file that the validator can read, and no diff shows a secret', async () => {
  const rows = Array.from({ length: 2000 }, (_, row) => `// row ${row} of the table`).join('\n');
  const run = await mission({
    *worker() {
      yield write('src/a.js', '// good\n');
      yield write('notes.md', `${rows}\napi_key = "sk-ant-api03-${'Ab3x'.repeat(12)}"\n`);
      yield handoff();
    },
    *validator({ text }) {
      const [, file] = /The diff of a is in (\S+)\./.exec(text);
      expect(text).not.toContain('row 7 of');
      expect((yield read(file)).text).toContain('+// row 7 of the table');
      yield report();
    },
  });
  expect(readRecord(run.cwd, 'diffs/2-1.txt')).toMatch(/row 1999 of the table\n\+api_key = (?!.*Ab3x)/);
});

test('the plan’s notes and earlier agents’ reach every later brief, within a bound', async () => {
  const chatter = Array.from({ length: 60 }, (_, n) => `Fact number ${n} is about ${'something '.repeat(20)}else.`);
  const run = await mission({
    main: obedient({ ...TWO, notes: ['Prices are in cents.'] }),
    *worker({ features: [id] }) {
      yield write(`src/${id}.js`, '// good\n');
      yield handoff({ notes: id === 'a' ? [...chatter, 'The cart is in src/a.js.'] : { not: 'a list' } });
    },
    *validator({ features: [id] }) {
      yield report({ notes: `The fixtures of ${id} are shared.` });
    },
  });
  const all = [...briefs(run, 'worker'), ...briefs(run, 'validator')];
  expect(all.map((brief) => brief.includes('- Prices are in cents.'))).toEqual(Array(4).fill(true));
  const onB = briefs(run, 'worker')[1];
  expect(onB).toContain('- The cart is in src/a.js.\n- The fixtures of a are shared.');
  expect(onB).toContain(chatter.at(-1));
  expect(onB.length).toBeLessThan(5000);
  expect(readEvents(run.cwd, 'sent-back')).toEqual([]);
});

test('a worker whose check only waits for its tests is told so, and "done" is accepted; a broken build is not', async () => {
  const check = 'node --check src/sum.js && node --test test/sum.test.js';
  const run = await mission(
    {
      main: obedient({ features: [feature('sum', { check })] }),
      *worker({ text }) {
        expect(text).toContain('waits for test/sum.test.js, which the validator will write.');
        yield write('src/sum.js', 'exports.sum = (a, b) =>\n');
        expect((yield handoff()).text).toContain('SyntaxError');
        yield write('src/sum.js', 'exports.sum = (a, b) => a + b;\n');
        yield handoff();
      },
      *validator({ text }) {
        expect(text).toContain('waits for test/sum.test.js, which you must write.');
        const imports =
          "const { equal } = require('node:assert');\nconst test = require('node:test');\nconst { sum } = require('../src/sum.js');";
        yield write('test/sum.test.js', `${imports}\ntest('adds', () => equal(sum(2, 3), 5));\n`);
        yield report();
      },
    },
    { files: { 'package.json': '{}', 'src/sum.js': 'exports.sum = () => 0;\n' } },
  );
  expect([endings(run.cwd), readEvents(run.cwd, 'sent-back').length]).toEqual([['needs tests', 'PASS'], 1]);
  expect(readState(run.cwd).unproven).toEqual([]);
});

test('an agent is not prompted for exactly an approved check, and is for anything else', async () => {
  const outputs = [];
  const cast = {
    *worker(opening) {
      const check = checkOf('a');
      const unsandboxed = call('Bash', { command: check, dangerouslyDisableSandbox: true });
      for (const reply of [bash(check), bash(`${check} && sh other.sh`), bash(checkOf('b')), unsandboxed])
        outputs.push((yield reply).text.includes('is not good'));
      yield* worker(opening);
    },
  };
  for (const env of [{}, { MISSION_MODS: 'off' }]) await mission(cast, { permissionMode: 'acceptEdits', env });
  expect(outputs).toEqual(Array(2).fill([true, false, false, false]).flat());

  const rules = JSON.stringify({ permissions: { deny: ['Bash(sh check.sh *)'] } });
  await mission(cast, { permissionMode: 'acceptEdits', args: ['--settings', rules] });
  expect(outputs.slice(8)).not.toContain(true);
});

test('an agent that is compacted gets its brief back', async () => {
  let after = '';
  const run = await mission({
    *worker(opening) {
      after = (yield { ...bash('true'), inputTokens: 990_000 }).text;
      yield* worker(opening);
    },
  });
  expect(after).toContain('A scripted conversation.');
  expect(after).toContain(briefs(run, 'worker')[0]);
});
