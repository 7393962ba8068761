import { expect, test } from 'vitest';
import { bash, handoff, obedient, obey, readEvents, readState, report, write, writePlan } from '../support/index.ts';
import { endings, feature, mission, ONE, TWO } from './shop.ts';

const UNFINISHED = `// good
export function refund(order) {
  // TODO: partial refunds
  throw new Error('Not implemented');
}
`;

const signsIn = (cwd) =>
  readEvents(cwd, 'examined').filter(({ topic }) => /^(?:signs|withdrawn|no-change|unused-modules)/.test(topic));

test('a worker is sent back for a stub and a deleted file, and its mend leaves nothing', async () => {
  const heard = {};
  const { cwd } = await mission({
    *worker() {
      yield write('src/a.js', UNFINISHED);
      yield bash('rm src/app.js');
      heard.refusal = (yield handoff()).text;
      yield write('src/a.js', '// good\n');
      yield bash('git show HEAD:src/app.js > src/app.js');
      yield handoff();
    },
  });
  expect(heard.refusal).toMatch(
    /src\/a.js:3 has a new note of unfinished work: `\/\/ TODO: partial refunds`.\nDo what/,
  );
  expect(heard.refusal).toMatch(/src\/a.js:4 has a new stub.*\nWrite the real body/);
  expect(heard.refusal).toMatch(/Deleted.*src\/app.js.\nPut each file back/);
  expect([endings(cwd), readState(cwd).phase, signsIn(cwd)]).toEqual([['handed off', 'PASS'], 'complete', []]);
});

test('what stubborn agents leave is on record, less what a later worker mends', async () => {
  const { cwd } = await mission({
    main: obedient(TWO),
    *worker({ features: [id] }) {
      if (id === 'b') yield write('src/a.js', UNFINISHED.replace(/.*TODO.*\n/, ''));
      yield write(`src/${id}.js`, id === 'a' ? UNFINISHED : '// good\n');
      for (;;) yield handoff();
    },
    *validator({ features: [id] }) {
      if (id === 'b') yield write('test/b.test.js', "test.skip('refunds', () => refund());\n");
      for (;;) yield report();
    },
  });
  const latest = new Map(signsIn(cwd).map(({ topic, gaps }) => [topic, gaps]));
  expect([...latest.values()].flat()).toEqual([
    { kind: 'stub', feature: 'a', text: "src/a.js:3 has a new stub: `throw new Error('Not implemented');`." },
    { kind: 'skip', feature: 'b', text: expect.stringContaining('test/b.test.js:1 newly skips tests') },
  ]);
  expect(readState(cwd).phase).toBe('complete');
});

test('a check that cannot fail is refused, and the planner is told what to write', async () => {
  const heard = {};
  const { cwd } = await mission({
    *main() {
      heard.refusal = yield writePlan({ features: [feature('a', { check: 'sh check.sh a || true' })] });
      yield* obey(yield writePlan({ ...ONE, setup: 'true' }));
    },
  });
  expect(heard.refusal).toMatchObject({
    failed: true,
    text: expect.stringMatching(/"sh check.sh a \|\| true" cannot fail.*Write a command that exits non-zero/),
  });
  expect([readState(cwd).phase, signsIn(cwd)]).toEqual(['complete', []]);
});
