import { expect, test } from 'vitest';
import { isComplete } from '../../src/engine/mission/state/lifecycle.ts';
import { changedTestsIn } from '../../src/engine/proof/changed-tests.ts';
import { missionWith, planOf } from '../mission/memory-mission.ts';

const testOf = (title, value = 1) => `test('${title}', () => assert.equal(f('${title}'), ${value}));\n`;
const manifest = (test, more = {}) => JSON.stringify({ scripts: { test }, ...more });
const OLD = 'test/old.test.js';
const SNAP = 'test/a.snap';
const FILES = {
  [SNAP]: 'tea',
  'package.json': manifest('run all'),
  [OLD]: testOf('old'),
  'test/other.test.js': testOf('other'),
};
const because = (file, why = 'R1 asks for it') => ({ changedTests: [{ file, why }] });

const named = (titles) =>
  `TAP version 13\n${titles.map((title, at) => `ok ${at + 1} - ${title}\n`).join('')}1..${titles.length}\n`;
const countedOnly = ({ length }) => `Test Suites: 1 passed, 1 total\nTests:       ${length} passed, ${length} total\n`;

/** Its `npm test` runs every test whose title is not in the script, and prints nothing if that says `quiet`. */
async function project({ print = named, ms = 1, checks = ['npm test'] } = {}) {
  function run(command, files) {
    const script = JSON.parse(files.get('package.json')).scripts.test;
    const titles = [...[...files.values()].join().matchAll(/test\('(\w+)'/g)].map(([, title]) => title);
    if (script.includes('update')) files.set(SNAP, 'coffee');
    if (command === 'npm test' && !script.includes('quiet'))
      return { ms, output: print(titles.filter((title) => !script.includes(title))) };
  }
  const features = ['a', 'b'].map((id) => ({ id, description: 'Build it', check: `check ${id}` }));
  const w = await missionWith(planOf({ checks, features }), { allowedChecks: ['*'] }, { files: FILES, run });
  const { files } = w.ports.workspace;
  const save = (texts) => {
    for (const [path, text] of Object.entries(texts)) text === null ? files.delete(path) : files.set(path, text);
  };
  /** Replies after each turn, and then insists. Gives the refusals that are about earlier tests. */
  async function agent(role, id, ...turns) {
    const { lease } = await w.dispatch(role, [id]);
    const refusals = [];
    for (let at = 0; ; at++) {
      const { reply = {}, ...texts } = turns[at] ?? { reply: turns.at(-1)?.reply };
      save(texts);
      const { refusal } = await w.reply(lease, reply);
      if (!refusal) return refusals.filter((text) => text.includes('changedTests'));
      refusals.push(refusal);
    }
  }
  let edits = 0;
  async function feature(id, byWorker = {}, ...byValidator) {
    await agent('worker', id, { [`${id}.md`]: `${++edits}`, ...byWorker });
    return agent('validator', id, ...byValidator);
  }
  async function end() {
    await w.stop();
    expect(isComplete(w.m)).toBe(true);
    const gaps = w.m.gaps.filter(({ kind }) => kind === 'changed-test');
    return { gaps: gaps.map(({ feature, text }) => `${feature}: ${text}`), listed: changedTestsIn(w.m) };
  }
  return { w, save, feature, end };
}

const NOTHING = { gaps: [], listed: [] };

test('a change with no reason sends one validator back, and is then unproven', async () => {
  const { feature, end } = await project();
  const refusals = await feature('a', {}, { [OLD]: null });
  expect(refusals).toEqual([expect.stringContaining(`"changedTests":[{"file":"${OLD}","why":"…"}]`)]);
  expect(await feature('b')).toEqual([]);
  expect(await end()).toEqual({
    gaps: [`a: Earlier tests in ${OLD} changed, with no reason given. Gone: "old".`],
    listed: [],
  });
});

test('what is put back leaves nothing, even if it had a reason', async () => {
  const { feature, end } = await project();
  await feature('a', {}, { [OLD]: testOf('old', 2), reply: because(OLD) });
  expect(await feature('b', {}, { [OLD]: testOf('old') })).toEqual([]);
  expect(await end()).toEqual(NOTHING);
});

test('a reason in a FAIL counts, and later additions need none', async () => {
  const { feature, end } = await project();
  await feature('a', {}, { [OLD]: testOf('old', 2), reply: { verdict: 'FAIL', ...because(`/project/${OLD}`) } });
  expect(await feature('a')).toEqual([]);
  expect(await feature('b', {}, { [OLD]: testOf('old', 2) + testOf('more') })).toEqual([]);
  expect(await end()).toEqual({ gaps: [], listed: [{ file: OLD, feature: 'a', why: 'R1 asks for it' }] });
});

test('a reason covers no later change, and the placeholder is no reason', async () => {
  const { feature, end } = await project();
  await feature('a', {}, { [OLD]: testOf('old', 2), reply: because(OLD) });
  expect(await feature('b', {}, { [OLD]: testOf('old', 3), reply: because(OLD, '…') })).toHaveLength(1);
  expect((await end()).gaps).toEqual([expect.stringMatching(/^b: .*Changed: "old"/)]);
});

test('the person’s changes, and the mission’s own tests, need no reason', async () => {
  const { feature, save, end } = await project();
  await feature('a', {}, { 'test/new.test.js': testOf('new') });
  save({ [OLD]: testOf('old', 2), 'test/other.test.js': null });
  expect(await feature('b', {}, { [OLD]: testOf('old', 2) + testOf('more'), 'test/new.test.js': null })).toEqual([]);
  expect(await end()).toEqual(NOTHING);
});

test.each([
  ['by name', named, 'run less old', /no longer runs and passes "old" since the change to package.json/],
  ['by count', countedOnly, 'run less old', /no longer runs 1 of the 2 tests/],
  ['with no results', named, 'run quiet', /no longer shows any test results/],
  ['that cannot fail', named, 'run all || true', /can no longer fail/],
])('a worker’s script is seen %s, beside a new test', async (_, print, script, text) => {
  const { feature, end } = await project({ print });
  const turns = [{ 'test/new.test.js': testOf('new') }, { reply: because('package.json') }];
  expect(await feature('a', { 'package.json': manifest(script) }, ...turns)).toEqual([expect.stringMatching(text)]);
  expect(await feature('b', { 'package.json': manifest(script, { version: '2' }) })).toEqual([]);
  expect(await end()).toEqual({ gaps: [], listed: [{ file: 'package.json', feature: 'a', why: 'R1 asks for it' }] });
});

test.each([named, countedOnly])('a script under which the same tests run raises nothing: %#', async (print) => {
  const { w, feature, end } = await project({ print });
  const moved = { [OLD]: null, 'test/moved.test.js': testOf('old') + testOf('new') };
  expect([await feature('a', { 'package.json': manifest('run faster') }, moved), await feature('b')]).toEqual([[], []]);
  expect(await end()).toEqual(NOTHING);
  const later = w.events().filter((event) => !event.baseline);
  expect(JSON.stringify([w.m, later])).not.toContain('"other"');
});

test('a slow check’s loss is seen at completion', async () => {
  const { feature, end } = await project({ ms: 60_000 });
  expect([await feature('a', { 'package.json': manifest('run less old') }), await feature('b')]).toEqual([[], []]);
  expect((await end()).gaps).toEqual([expect.stringMatching(/^a: .*no longer runs and passes "old"/)]);
});

test('a snapshot that the check itself rewrites needs a reason', async () => {
  const { feature } = await project();
  expect(await feature('a', { 'package.json': manifest('run update') })).toEqual([expect.stringContaining(SNAP)]);
});

test('with no baseline, the files alone are judged', async () => {
  const { feature } = await project({ checks: [] });
  expect(await feature('a', {}, { [OLD]: testOf('old', 2) })).toEqual([expect.stringContaining('Changed: "old"')]);
});
