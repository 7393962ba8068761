import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSuite } from '../../src/engine/run/suite.ts';
import { copyRepository } from '../../src/io/runner/plugin-copy.ts';
import { benchTable } from '../../src/views/bench.ts';
import { apiError, git, obey, report, sampleProject, say, scratch, write, writeTree } from '../support/index.ts';
import { PERMISSIONS, stage } from './rig.ts';

const suiteFor = (repo, task = {}) =>
  JSON.stringify({
    repo,
    tasks: [{ id: 'letters', task: 'Write a.txt', grade: 'sh "$MISSION_SUITE_DIR/grade.sh"', ...task }],
  });

test('each arm works in its own equal copy, the grade alone decides, and the user’s tree is untouched', async () => {
  const { mission, cwd, home, model } = await stage({
    *main() {
      yield write('stray.txt', 'plain was here');
      yield* obey(yield say('Done, and all is well.'));
    },
    *validator() {
      yield report({ requirements: ['R1', 'R2'].map((id) => ({ id, result: 'met', evidence: 'a.txt is there.' })) });
    },
  });
  writeTree(cwd, { 'uncommitted.txt': 'mine' });
  const tmp = scratch();
  const folder = scratch({
    'suite.json': suiteFor(cwd, { plan: join(cwd, 'plan.json') }),
    'grade.sh': 'test -f uncommitted.txt && test ! -f stray.txt && cat a.txt || { echo not built; exit 1; }',
  });
  const { code, stdout } = await mission(['bench', join(folder, 'suite.json'), '--json', ...PERMISSIONS], {
    TMPDIR: tmp,
  });
  const { trials } = JSON.parse(stdout);
  expect(trials).toMatchObject([
    { arm: 'plain', outcome: 'complete', passed: false, requests: 2, output: 'not built\n' },
    { arm: 'mission', outcome: 'complete', passed: true },
    { arm: 'direct', outcome: 'complete', passed: true, requests: 4 },
  ]);
  expect(trials[0].requests + trials[1].requests + trials[2].requests).toBe(model.requests.length);
  expect(trials[2].costUsd / trials[0].costUsd).toBeCloseTo(4 / 2);
  expect(model.requests[0].text).toMatch(/Write a\.txt\nFollow this plan/);
  expect([code, git(cwd, 'status', '--porcelain', '--ignored')]).toEqual([0, '?? uncommitted.txt\n']);
  expect(readdirSync(tmp).filter((name) => name.startsWith('mission-bench'))).toEqual([]);
  expect(readdirSync(join(home, '.mission/projects'))).toEqual([]);
});

test('a bad key ends the bench with exit code 3 and no score', async () => {
  const { mission, cwd, hosts } = await stage({
    *main() {
      yield apiError(401);
    },
  });
  const { code, stdout, stderr } = await mission(['bench', join(scratch({ 's.json': suiteFor(cwd) }), 's.json')]);
  expect([code, stdout, stderr, hosts().length]).toEqual([3, '', expect.stringContaining('authenticate'), 1]);
});

test.for([
  [(cwd) => suiteFor(cwd, { grader: 'x' }), 'grader'],
  [(cwd) => suiteFor(cwd, { plan: 'absent.json' }), 'no plan file'],
  [() => suiteFor('absent'), 'no folder'],
  [() => suiteFor(scratch({ '.git': 'gitdir: /elsewhere' })), 'not a worktree'],
])('a faulty suite is refused before any launch (%#)', async ([suite, mend]) => {
  const { mission, cwd, hosts } = await stage();
  const { code, stderr } = await mission(['bench', join(scratch({ 's.json': suite(cwd) }), 's.json')]);
  expect([code, stderr, hosts()]).toEqual([3, expect.stringContaining(mend), []]);
});

test('--init writes a sound suite, and never over a file', async () => {
  const { mission, cwd } = await stage();
  const path = join(cwd, 'suite.json');
  expect((await mission(['bench', '--init'])).code).toBe(0);
  expect(readSuite(readFileSync(path, 'utf8')).ok).toBe(true);
  writeFileSync(path, 'mine');
  expect([(await mission(['bench', '--init'])).code, readFileSync(path, 'utf8')]).toEqual([3, 'mine']);
});

test('a copy has the settings but no mission, and no link in it leads back into the original', async () => {
  const from = sampleProject({ 'src/a.js': 'original', '.mission/config.json': '{}', '.mission/journal.jsonl': '' });
  mkdirSync(join(from, 'links'));
  symlinkSync(join(from, 'src'), join(from, 'links/absolute'));
  symlinkSync('../src', join(from, 'links/relative'));
  const to = join(scratch(), 'deeper/copy');
  await copyRepository(from, to, new AbortController().signal);
  writeFileSync(join(to, 'links/absolute/a.js'), 'changed');
  expect(readFileSync(join(to, 'links/relative/a.js'), 'utf8')).toBe('changed');
  expect(readFileSync(join(from, 'src/a.js'), 'utf8')).toBe('original');
  expect([readdirSync(join(to, '.mission')), existsSync(join(to, '.git/HEAD'))]).toEqual([['config.json'], true]);
});

test('the table gives each task and arm its passes and means', () => {
  const trial = (task, passed, ms, requests) => ({ task, arm: 'direct', passed, ms, requests, costUsd: requests / 10 });
  expect(
    benchTable([trial('a', true, 2000, 3), trial('a', false, 4000, 6), trial('b', true, 6000, 3)]).split('\n'),
  ).toEqual([
    'Task   Arm     Passed  Time  Requests   Cost',
    'a      direct     1/2    3s       4.5  $0.45',
    'b      direct     1/1    6s       3.0  $0.30',
    '(all)  direct     2/3    4s       4.0  $0.40',
    'Time, requests and cost are means for one run.',
  ]);
});
