import { expect, test } from 'vitest';
import { handoff, missionCli, obedient, obey, readEvents, readState, say, write, writePlan } from '../support/index.ts';
import { endings, feature, fileIn, mission, ONE } from './shop.ts';

const SUITE = {
  'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node --test', dev: 'node --test --watch' } }),
  'src/tax.js': 'export const tax = 20;\n',
  'test/app.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { tax } from '../src/tax.js';
test('tax is a fifth', () => assert.equal(tax, 20));
test('rounds like the bank', () => assert.equal(Math.round(2.5), 2));
`,
};
const WITH_SUITE = { ...ONE, checks: ['npm test'] };

test('an old failure that the planner lists blames no one, and a new one beside it does', async () => {
  const heard = {};
  const { cwd } = await mission(
    {
      *main() {
        heard.planner = (yield writePlan(WITH_SUITE)).text;
        yield* obey(yield writePlan({ ...WITH_SUITE, knownFailures: ['rounds like the bank'] }));
      },
      *worker(brief) {
        heard.brief = brief.text;
        yield write('src/a.js', '// good\n');
        yield write('src/tax.js', 'export const tax = 25;\n');
        heard.refusal = (yield handoff()).text;
        yield write('src/tax.js', SUITE['src/tax.js']);
        yield handoff();
      },
    },
    { files: SUITE },
  );
  expect(heard.planner).toMatch(/These tests fail before any work: ".*rounds like the bank"/);
  expect(heard.brief).toMatch(/count against no agent: ".*rounds like the bank"/);
  expect(heard.refusal).toMatch(/What counts: "[^"]*tax is a fifth"\./);
  expect([endings(cwd), readState(cwd).phase]).toEqual([['handed off', 'PASS'], 'complete']);
  expect(fileIn(cwd, '.mission/summary.md')).toMatch(/rounds like the bank \(in the plan’s knownFailures\)/);
  const [baseline] = readEvents(cwd, 'checked');
  expect(baseline.results[0].names.passed).toEqual([expect.stringContaining('tax is a fifth')]);
});

test('an old failure that nobody lists is put to the person once, at the end', async () => {
  const { cwd, home } = await mission({ main: obedient(WITH_SUITE) }, { files: SUITE });
  expect(endings(cwd)).toEqual(['handed off', 'PASS']);
  expect(fileIn(cwd, '.mission/NEEDS_HUMAN.md')).toContain('rounds like the bank');
  await missionCli(['answer', '--yes'], { cwd, home });
  await mission({ main: obedient() }, { cwd, home, prompt: '/enter-mission' });
  expect([readState(cwd).phase, readEvents(cwd, 'asked').length]).toEqual(['complete', 1]);
  expect(fileIn(cwd, '.mission/summary.md')).toContain('rounds like the bank (you agreed to leave it)');
});

test('checks that are no command, or that watch, go back to the planner before any worker', async () => {
  const heard = [];
  const plans = [
    { features: [feature('a', { check: 'The cart adds up' })] },
    { ...ONE, checks: ['npm run dev'] },
    { ...ONE, checks: ['npm run tests'] },
  ];
  const { cwd } = await mission(
    {
      *main() {
        for (const plan of plans) heard.push((yield writePlan(plan)).text);
        yield* obey(yield writePlan(ONE));
      },
    },
    { files: SUITE },
  );
  expect(heard).toEqual([
    expect.stringMatching(/Next: write the plan.*`The cart adds up` is no command here/),
    expect.stringMatching(/Next: write the plan.*`npm run dev` waits for files to change/),
    expect.stringMatching(/Next: write the plan.*Missing script/),
  ]);
  expect([endings(cwd), readState(cwd).phase]).toEqual([['handed off', 'PASS'], 'complete']);
});

test('a green suite that outlasts its limit costs one early question, which names the setting', async () => {
  const plan = { ...ONE, checks: ['sleep 60'] };
  const { cwd } = await mission({ main: obedient(plan) }, { settings: { checkTimeoutSeconds: 1 } });
  expect(fileIn(cwd, '.mission/NEEDS_HUMAN.md')).toContain('mission config checkTimeoutSeconds=4');
  expect([readEvents(cwd, 'leased').length, readEvents(cwd, 'asked').length]).toEqual([0, 1]);
});

test('a check that fails at the end reopens the feature that broke it, found in a copy of the project', async () => {
  const ids = ['a', 'b', 'c', 'd'];
  const features = ids.map((id, index) => feature(id, { dependencies: ids.slice(index - 1, index) }));
  features[0].check += ' && test -e dist/built && ! grep -rs broken src';
  const { cwd } = await mission(
    {
      main: obedient({ features }),
      *worker({ features: [id], attempt }) {
        yield write(`src/${id}.js`, '// good\n');
        if (id === 'c') yield write('src/app.js', attempt === 1 ? '// broken\n' : '// app\n');
        yield handoff();
      },
    },
    { files: { 'dist/built': '' } },
  );
  expect(readEvents(cwd, 'reopened').map(({ feature: id }) => id)).toEqual(['c']);
  expect(readEvents(cwd, 'checked-elsewhere').length).toBeGreaterThan(2);
  expect([readEvents(cwd, 'sent-back'), readState(cwd).phase]).toEqual([[], 'complete']);
});

test('the same failure after a comment is edited is a loop, which an adviser looks at', async () => {
  const { cwd } = await mission({
    *worker({ attempt }) {
      for (let edits = 0; attempt === 1; edits++) {
        yield write('src/a.js', `// try ${edits}\n`);
        yield handoff();
      }
      yield write('src/a.js', '// good\n');
      yield handoff();
    },
    *adviser() {
      yield say('The file must hold the word good.');
    },
  });
  expect(endings(cwd)).toEqual(['failed (checks-failing)', 'advised', 'handed off', 'PASS']);
});
