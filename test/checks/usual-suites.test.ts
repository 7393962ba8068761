import { expect, test } from 'vitest';
import { proposePlan } from '../../src/app/mission/plan.ts';
import { update } from '../../src/app/mission/transact.ts';
import { surveyFiles } from '../../src/app/workspace/survey.ts';
import { runsWholeSuite } from '../../src/engine/checks/whole-suite.ts';
import { wideChecks } from '../../src/engine/mission/state/mission.ts';
import { unprovenIn } from '../../src/engine/proof/unproven.ts';
import { cooperate } from '../mission/cooperate.ts';
import { missionWith, planOf } from '../mission/memory-mission.ts';

const scripts = { test: 'eslint . && vitest run', ci: 'npm run build && npm test', unit: 'vitest run src/a' };
const SUITES = {
  npm: { folder: '', ecosystem: 'javascript', run: 'npm test', scripts },
  node: { folder: '', ecosystem: 'javascript', run: 'npm test', scripts: { test: 'node --test test/*.test.js' } },
  python: { folder: '', ecosystem: 'python', run: 'python -m pytest', scripts: {} },
  go: { folder: 'api/', ecosystem: 'go', run: 'go test ./...', scripts: {} },
};

test.for([
  ['npm', 'npm run -s test', true],
  ['npm', 'CI=1 npx vitest run --reporter dot 2>&1 | tail', true],
  ['npm', 'npm run ci', true],
  ['npm', 'npm run unit', false],
  ['npm', 'npm test -- cart', false],
  ['npm', 'npx eslint .', false],
  ['npm', 'cd web && npm test', false],
  ['node', 'node --test', true],
  ['node', 'node --test test/a.test.js', false],
  ['node', 'node --test --test-name-pattern=cart', false],
  ['python', '.venv/bin/python3 -m pytest -q tests/', true],
  ['python', 'python -m unittest discover', true],
  ['python', 'pytest -k cart', false],
  ['python', 'pytest tests/test_a.py', false],
  ['go', '(cd api && go vet ./... && go test -race -count=1 ./...)', true],
  ['go', 'cd api && go test -run=Cart ./...', false],
  ['go', 'cd api && go test', false],
  ['go', 'go test ./...', false],
])('%s: whether `%s` runs the whole suite is %s', ([suite, check, isWhole]) => {
  expect(runsWholeSuite(check, SUITES[suite])).toBe(isWhole);
});

const GO = 'go test ./...';
const plan = (more = {}) => planOf({ features: [{ id: 'a', description: 'a', check: 'check a', ...more }] });
const notRun = (w) => unprovenIn(w.m).filter(({ kind }) => kind === 'suite-not-run');

async function project({ allowed = ['*'], paths = ['go.mod', 'a_test.go'], file = undefined, ...world } = {}) {
  const w = await missionWith(file && plan(), { allowedChecks: allowed }, { file, ...world });
  for (const path of paths) w.edit(path);
  const survey = await surveyFiles(paths, async () => '');
  await update(w.ports, () => [{ type: 'surveyed', tree: w.ports.workspace.tree(), survey }]);
  return w;
}

test('the suite is part of the plan’s one approval, gets a baseline, and stays through a replan', async () => {
  const w = await project({ allowed: [] });
  expect((await proposePlan(w.ports, 'first', plan())).consent.commands).toEqual(['check a', GO]);
  await w.plan(plan());
  expect(w.world.ran.map(({ command }) => command)).toEqual([GO]);
  expect((await proposePlan(w.ports, 'again', plan())).consent).toMatchObject({ commands: [], concerns: [] });
  await w.plan(plan());
  expect(wideChecks(w.m)).toEqual([GO]);
});

test('only a person at a terminal is asked for the suite alone', async () => {
  const w = await project({ allowed: ['check a'] });
  w.ports.host.attended = true;
  expect((await proposePlan(w.ports, 'first', plan())).consent.commands).toEqual([GO]);
});

test.for([undefined, 'plan.json'])('an unapproved suite asks nothing and is unproven (plan file: %s)', async (file) => {
  const w = await project({ allowed: ['check a'], file });
  if (file) await w.resume();
  else await w.plan(plan());
  expect(await cooperate(w)).toEqual([]);
  expect(w.world.ran.map(({ command }) => command)).not.toContain(GO);
  expect(notRun(w)).toEqual([{ kind: 'suite-not-run', text: expect.stringContaining('allowedChecks') }]);
});

const OLD_FAILURE = '=== RUN   TestA\n    a_test.go:9: no\n--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tshop\t0.01s\nFAIL\n';

test.for([
  ['is no command', { code: 127, output: 'sh: gotestsum: not found' }, []],
  ['watches', { code: null, watching: true }, []],
  ['is too slow', { code: null, timedOut: true }, []],
  ['runs no tests', { output: '?   \tshop\t[no test files]\n' }, []],
  ['is broken', { code: 1, output: 'go: cannot find module' }, []],
  ['has an old failure', { code: 1, output: OLD_FAILURE }, [GO]],
])('a suite that %s holds nothing up, even after a replan', async ([, result, kept]) => {
  const w = await project({ run: (command) => (command === GO ? result : {}) });
  await w.plan(plan());
  await w.plan(plan());
  expect(await cooperate(w)).toEqual([]);
  expect([wideChecks(w.m), notRun(w)]).toEqual([kept, []]);
});

test('a project with no tests gets no suite', async () => {
  const w = await project({ paths: ['go.mod', 'a.go'] });
  await w.plan(plan());
  expect(w.world.ran).toEqual([]);
});

test('in a monorepo, only the packages that features touch get theirs', async () => {
  const w = await project({ paths: ['api/go.mod', 'api/a_test.go', 'jobs/go.mod', 'jobs/a_test.go'] });
  await w.plan(plan({ files: ['api/**'] }));
  expect(wideChecks(w.m)).toEqual([`cd api && ${GO}`]);
});
