import { expect, test } from 'vitest';
import { handoff, missionCli, obedient, readState, report, write } from '../support/index.ts';
import { allowed, refused } from './guarded.ts';
import { endings, mission, ONE, setting, TWO } from './shop.ts';

const MONOREPO = {
  'package.json': JSON.stringify({ scripts: { test: 'node --test' } }),
  'api/mix.exs': '# api\n',
  'site/manage.py': '# site\n',
};
const SETTINGS = { allowedChecks: ['sh check.sh *'] };
const FINDINGS = [
  'JavaScript: Tests go in test/, tests/ or *.test.*. Usual test command: `npm test` at the root.',
  'Elixir: Tests go in test/, as *_test.exs. Usual test command: `mix test` in "api/".',
  '`python manage.py test` in "site/".',
  'Checks that need no approval: "sh check.sh *".',
  'Scratch files go in the system’s temp folder',
];
const missingFrom = (text: string) => FINDINGS.filter((finding) => !text.includes(finding));

/** All that the model was sent first, with the quotes that JSON escapes as they were. */
const firstSent = (run, actor: string) => JSON.stringify(run.requestsOf(actor)[0]).replaceAll('\\"', '"');

test('the planner and both agents are told what was found, and the nearest marker gives each file its role', async () => {
  const tests = ['lib/shop/test/proxy.js', 'api/test/proxy_test.exs', 'site/blog/tests.py', 'lib/fixtures/a.json'];
  const source = ['api/lib/shop/test/proxy.ex', 'site/blog/fixtures/a.json'];
  const run = await mission(
    {
      *worker() {
        for (const path of tests) yield* refused(write(path, '# worker\n'), 'worker-writes');
        for (const path of [...source, 'src/a.js']) yield* allowed(write(path, '# good\n'));
        yield handoff();
      },
      *validator() {
        for (const path of source) yield* refused(write(path.replace('.', '2.'), '# validator\n'), 'validator-writes');
        for (const path of tests) yield* allowed(write(path, '# validator\n'));
        yield report();
      },
    },
    { files: MONOREPO, settings: SETTINGS },
  );
  for (const actor of ['main', 'worker', 'validator']) expect(missingFrom(firstSent(run, actor)), actor).toEqual([]);
  expect([endings(run.cwd), readState(run.cwd).phase]).toEqual([['handed off', 'PASS'], 'complete']);
});

test('a package made mid-mission counts from the next dispatch', async () => {
  const shipped = 'billing/lib/billing/test/gateway.ex';
  const briefs = {};
  const { cwd } = await mission({
    main: obedient(TWO),
    *worker({ features: [id], text }) {
      briefs[id] = text;
      if (id === 'a') {
        yield* refused(write(shipped, '# gateway\n'), 'worker-writes');
        yield* allowed(write('billing/mix.exs', '# billing\n'));
      } else yield* allowed(write(shipped, '# gateway\n'));
      yield write(`src/${id}.js`, '// good\n');
      yield handoff();
    },
    *validator({ features: [id] }) {
      yield* refused(write(`billing/lib/billing/test/${id}.ex`, '# helper\n'), 'validator-writes');
      yield* allowed(write(`billing/test/${id}_test.exs`, '# test\n'));
      yield report();
    },
  });
  expect(briefs.a).toContain('No package was found.');
  expect(briefs.b).toContain('`mix test` in "billing/"');
  expect([endings(cwd), readState(cwd).phase]).toEqual([['handed off', 'PASS', 'handed off', 'PASS'], 'complete']);
});

test('testGlobs override the markers, and the agents are told so', async () => {
  const run = await mission(
    {
      *worker() {
        yield* refused(write('qa/a.js', '// worker\n'), 'worker-writes');
        for (const path of ['site/blog/tests.py', 'src/a.js']) yield* allowed(write(path, '# good\n'));
        yield handoff();
      },
    },
    { files: MONOREPO, settings: { testGlobs: ['qa/**'] } },
  );
  expect(firstSent(run, 'validator')).toContain('Tests are only what the testGlobs setting matches: "qa/**".');
  expect(readState(run.cwd).phase).toBe('complete');
});

test('a test command approved in one mission is known to be allowed in the next', async () => {
  const files = { ...MONOREPO, 'package.json': JSON.stringify({ scripts: { test: 'true' } }) };
  const main = obedient({ ...ONE, checks: ['npm test'] });
  const { cwd, home } = await mission({ main }, { files, settings: SETTINGS });
  await missionCli(['answer', '--yes'], { cwd, home });
  await mission({ main: obedient() }, { cwd, home, prompt: '/enter-mission' });
  expect(readState(cwd).phase).toBe('complete');
  const next = await mission({ main: obedient(TWO) }, { cwd, home });
  const both = 'Checks that need no approval: "sh check.sh *", "npm test".';
  expect(firstSent(next, 'main')).toContain(both);
  expect((await missionCli(['explain', 'ls'], { cwd, home })).stdout).toContain(both);
});

test('doctor and explain show the same findings with no mission, less what git ignores', async () => {
  const place = setting(SETTINGS, { ...MONOREPO, 'dist/go.mod': 'module built\n' });
  const doctor = await missionCli(['doctor'], { ...place, env: { MISSION_CLAUDE_BIN: 'no-such-claude' } });
  const explain = (path) => missionCli(['explain', '--role', 'worker', `touch ${path}`], place);
  const [shipped, support] = [await explain('api/lib/test/a.ex'), await explain('lib/test/a.ex')];
  expect(doctor.stdout).toMatch(/^ok +Project +JavaScript/m);
  expect(shipped.stdout).toMatch(/^allow /);
  expect(support.stdout).toMatch(/^deny \(worker-writes/);
  for (const { stdout } of [doctor, shipped, support]) {
    expect(missingFrom(stdout)).toEqual([]);
    expect(stdout).not.toContain('Go:');
  }
});
