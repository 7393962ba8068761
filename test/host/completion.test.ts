import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { asked, briefs, given, grants } from '../graphs/stage.ts';
import {
  afterFile,
  bash,
  git,
  handoff,
  missionCli,
  obedient,
  readEvents,
  readState,
  readStatuses,
  report,
  runClaude,
  scratch,
  write,
} from '../support/index.ts';
import { jevServer } from '../support/jev-server.ts';
import { castOf, endings, FILES, feature, fileIn, mission, setting } from './shop.ts';

const jobs = (cwd) => grants(cwd).map(({ job, features }) => `${job} ${features}`);

const SUITE = {
  'package.json': JSON.stringify({ scripts: { test: 'node --test test/' } }),
  'test/app.test.js': `const { test } = require('node:test');
test('good', () => require('node:assert').match(require('node:fs').readFileSync('src/app.js', 'utf8'), /good/));
for (let n = 0; n < 40; n++) test('filler ' + n, () => {});\n`,
};

test('a pipe hides no failing test, and fails no passing one', async () => {
  const checks = ['npm test 2>&1 | tail -2', 'npm test | head -1', 'npm test 2>&1 | grep -q filler'];
  const run = await mission(
    {
      main: obedient({ features: [feature('a', { check: checks[0] })], checks: checks.slice(1) }),
      *worker() {
        expect((yield handoff()).text).toContain('A program before a pipe exited with 1');
        yield write('src/app.js', '// good\n');
        yield handoff();
      },
    },
    { files: SUITE },
  );
  const outcomes = readEvents(run.cwd, 'checked').map(({ results }) => results.map(({ outcome }) => outcome));
  expect([outcomes.flat().slice(0, 3), outcomes.at(-1)]).toEqual([
    ['fail', 'fail', 'fail'],
    ['pass', 'pass', 'pass'],
  ]);
  expect(readState(run.cwd).phase).toBe('complete');
});

/** A check that fails on the word "broken". Its first run after `flag` appears ends as the person saves a file. */
const racedCheck = (flag, save) =>
  `${FILES['check.sh']}! grep -rqs broken src || exit 1\nif rm ${flag} 2>/dev/null; then ${save}; fi\n`;

test.each([
  ['added', 'src/new.js'],
  ['added', 'src/prices.json'],
  ['edited', 'src/app.js'],
])('a file that is %s (%s) while the last check runs is checked and validated again', async (_, path) => {
  const flag = join(scratch(), 'flag');
  const run = await mission(
    {
      *worker({ attempt }) {
        yield attempt === 1 ? write('src/a.js', '// good\n') : write(path, '0\n');
        yield handoff();
      },
      *validator({ attempt }) {
        if (attempt === 1) writeFileSync(flag, '');
        yield report();
      },
    },
    { files: { 'check.sh': racedCheck(flag, `echo broken > ${path}`) } },
  );
  expect(jobs(run.cwd)).toEqual(['build a', 'judge a', 'build a', 'judge a']);
  expect([readState(run.cwd).phase, fileIn(run.cwd, path)]).toEqual(['complete', '0\n']);
});

test('a file that is saved while Jev is asked at the last gate is validated again', async () => {
  const place = setting();
  let saved = false;
  const jev = await jevServer(({ state }) => {
    if (saved || state.subject[0] !== 'The whole of `goal`') return;
    saved = true;
    writeFileSync(join(place.cwd, 'src/late.js'), '// late\n');
  });
  afterFile(jev.close);
  await mission({}, { ...place, env: { JEV_API_KEY: 'a-key-for-tests', TYPESAFE_BASE_URL: jev.url } });
  expect([jobs(place.cwd), readState(place.cwd).phase]).toEqual([['build a', 'judge a', 'revalidate a'], 'complete']);
});

test.each([
  ['a report that it rewrites', 'date +%N > results.txt', {}],
  ['a new file at each run', 'mkdir -p out; touch out/run-$(date +%s%N).txt', {}],
  ['a junit.xml that was there before', 'date +%N > junit.xml', { 'junit.xml': 'old' }],
])('a check that leaves %s costs no validator and no question', async (_, output, files) => {
  const run = await mission({}, { files: { ...files, 'check.sh': `${output}\n${FILES['check.sh']}` } });
  expect([jobs(run.cwd), readState(run.cwd).phase]).toEqual([['build a', 'judge a'], 'complete']);
});

test('source that changes in two runs of a check counts as its output only on the person’s yes', async () => {
  const place = setting({}, { 'check.sh': `date +%N > src/stamp.js\n${FILES['check.sh']}` });
  await mission({}, place);
  expect([asked(place.cwd), given(place.cwd)]).toMatchObject([[{ kind: 'output', paths: ['src/stamp.js'] }], []]);
  await missionCli(['answer', '--yes'], place);
  await runClaude({ ...place, prompt: '/enter-mission', cast: castOf({ main: obedient() }) });
  expect([jobs(place.cwd), readState(place.cwd).phase]).toEqual([['build a', 'judge a'], 'complete']);
});

test.each([
  ['a new file', 'src/a.js'],
  ['an edit', 'src/app.js'],
])('a finished feature with no check whose work (%s) is stashed is validated again', async (_, path) => {
  const place = setting();
  const has = () => existsSync(join(place.cwd, path)) && fileIn(place.cwd, path).includes('feature a');
  const plan = { features: [{ id: 'a', description: 'A' }, feature('b', { dependencies: ['a'] })] };
  const run = await mission(
    {
      main: obedient(plan),
      *worker({ features: [id], attempt }) {
        if (id === 'b' && attempt === 1) git(place.cwd, 'stash', '-u');
        yield bash(id === 'a' ? `echo '// feature a' >> ${path}` : `echo good > src/b.js; echo '// b' >> ${path}`);
        yield handoff();
      },
      *validator({ features }) {
        const issues = [{ feature: 'a', severity: 'HIGH', description: 'Gone' }];
        yield report(features.includes('a') && !has() ? { verdict: 'FAIL', issues } : {});
      },
    },
    place,
  );
  expect(briefs(run, 'validator', 'a')[1]).toContain(`may have been undone since, in ${path}`);
  expect([readStatuses(place.cwd), has(), readState(place.cwd).phase]).toEqual([
    { a: 'completed', b: 'completed' },
    true,
    'complete',
  ]);
});

test('adding to a finished feature’s file sends it to no second validator', async () => {
  const features = [
    { id: 'a', description: 'A' },
    { id: 'b', description: 'B', dependencies: ['a'] },
  ];
  const run = await mission({
    main: obedient({ features }),
    *worker({ features: [id] }) {
      yield bash(`echo '// ${id}' >> src/app.js`);
      yield handoff();
    },
  });
  expect([jobs(run.cwd), endings(run.cwd).at(-1)]).toEqual([['build a', 'judge a', 'build b', 'judge b'], 'PASS']);
});
