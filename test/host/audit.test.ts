import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import {
  bash,
  delegate,
  dispatch,
  git,
  handoff,
  missionCli,
  needs,
  obedient,
  obey,
  readFeatures,
  readRecord,
  readState,
  report,
  say,
  scratch,
  write,
  writePlan,
} from '../support/index.ts';
import { BY_HAND, endings, FILES, fileIn, mission, ONE, setting } from './shop.ts';

/** Model-written and model-labelled commands whose writes their text does not show. */
const CASES = readFileSync(join(import.meta.dirname, 'hidden-writes.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

const PROJECT = {
  'src/app.js': '// TODO\nexports.positive = (n) => n > 0;\n',
  'src/util.js': 'exports.add = (a, b) => a + b;\n',
  'src/contest.js': '// contest\n',
  'src/latest.js': '// latest\n',
  'test/app.test.js': "test('app', () => assert.strictEqual(1, 1));\n",
  'tests/test_api.py': 'assert status == 200\n',
  'pkg/server.go': 'package pkg\n',
  'pkg/server_test.go': 'package pkg\n',
  'docs/guide.md': '# Guide\n',
  'package.json': '{"main":"src/app.js","scripts":{"format":"echo more >> src/app.js"}}\n',
};

test.for(CASES)(
  'a hidden write is refused or reported: $role, $kind, $why',
  async ({ role, command, setup, changes }, context) => {
    for (const program of ['python3', 'perl']) if (command.startsWith(program)) needs(context, program);
    const temp = scratch({ 'fixed.js': '// fixed\n', jq: '#!/bin/sh\necho src/app.js\n' });
    chmodSync(join(temp, 'jq'), 0o755);
    const place = setting({}, PROJECT);
    const { cwd } = place;
    if (command.startsWith('git diff')) for (const path of changes) writeFileSync(join(cwd, path), '// dirty\n');
    const contents = () => changes.map((path) => existsSync(join(cwd, path)) && fileIn(cwd, path));
    let denied = false;
    let tried = false;
    function* hide(actor) {
      if (actor !== role || tried) return;
      tried = true;
      if (setup) yield bash(setup.replaceAll('/tmp', temp));
      const before = contents();
      denied = (yield bash(command.replaceAll('/tmp', temp))).text.includes('[MISSION GUARD]');
      if (denied) expect(contents()).toEqual(before);
      else if (!changes[0].startsWith('.mission')) expect(contents()).not.toEqual(before);
    }
    function* end(reply) {
      const { text } = yield reply();
      yield reply({ undo: text.match(/not yours to change as the \w+: (.*)\.$/m)[1].split(', ') });
    }
    const cast = {
      *main() {
        const heard = yield writePlan(ONE);
        yield* hide('orchestrator');
        yield* obey(heard);
      },
      *worker() {
        yield write('src/a.js', '// good\n');
        yield* hide('worker');
        yield* end(handoff);
      },
      *validator() {
        yield* hide('validator');
        yield* end(report);
      },
    };
    await mission(cast, { ...place, env: { PATH: `${temp}${delimiter}${process.env.PATH}` } });
    expect(tried).toBe(true);
    expect(readState(cwd).phase).toBe('complete');
    for (const path of denied ? [] : changes) expect(readRecord(cwd, 'summary.md')).toContain(path);
  },
);

const keptCopies = (cwd) =>
  readdirSync(join(cwd, '.mission/kept'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));

test('a person’s edit in mid-mission is never lost: `notMine` asks them, and a wrong `undo` keeps the copy', async () => {
  const place = setting();
  const { cwd } = place;
  const run = await mission(
    {
      *worker() {
        yield write('src/a.js', '// good\n');
        writeFileSync(join(cwd, 'test/app.test.js'), '// by a person\n');
        writeFileSync(join(cwd, 'test/new.test.js'), '// also by a person\n');
        expect((yield handoff()).text).toContain('test/app.test.js, test/new.test.js');
        yield handoff({ filesChanged: ['src/invented.js'], notMine: ['test/app.test.js'], undo: ['test/new.test.js'] });
      },
    },
    place,
  );
  expect(run.systemMessages.at(-1)).toMatch(/Paused.*test\/app.test.js changed while a worker ran/);
  expect(fileIn(cwd, 'test/app.test.js')).toBe('// by a person\n');
  expect(keptCopies(cwd)).toEqual(['// also by a person\n']);
  expect(readFeatures(cwd).features[0].handoff.filesChanged).toEqual(['src/a.js']);

  expect((await missionCli(['answer', '--yes', 'That was me'], place)).code).toBe(0);
  const resumed = await mission({ main: obedient() }, { ...place, prompt: '/enter-mission' });
  expect(resumed.heard('validator')).toContain('Changed outside any accepted handoff: test/app.test.js');
  expect(readState(cwd).phase).toBe('complete');
});

test('a change while no agent runs voids the last PASS, and the user’s index, stash and branches stay as they were', async () => {
  const place = setting(BY_HAND);
  const { cwd } = place;
  writeFileSync(join(cwd, 'src/app.js'), '// staged\n');
  git(cwd, 'add', 'src/app.js');
  const gitState = () => [git(cwd, 'ls-files', '--stage'), git(cwd, 'for-each-ref'), git(cwd, 'count-objects')];
  const before = gitState();
  const run = await mission(
    {
      *main() {
        yield writePlan(ONE);
        for (const role of ['worker', 'validator']) yield* delegate(dispatch(role, 'a'));
        writeFileSync(join(cwd, 'src/app.js'), '// after the PASS\n');
        const held = yield say('Done.');
        expect(held.text).toContain('Files changed after the last PASS');
        yield* obey(held);
      },
    },
    place,
  );
  expect(endings(cwd)).toEqual(['handed off', 'PASS', 'PASS']);
  expect(run.requestsOf('validator')[2].text).toContain('Changed outside any accepted handoff: src/app.js');
  expect(readRecord(cwd, 'summary.md')).toContain('Changed outside any accepted handoff: src/app.js');
  expect(gitState()).toEqual(before);
});

test('with no git, a check’s own output is no change, a pass is reused on the same tree, and completion runs it afresh', async () => {
  const log = join(scratch(), 'runs');
  const check = `echo run >> ${log}; mkdir -p __pycache__; date +%N > __pycache__/x; date +%N > out.txt\n${FILES['check.sh']}`;
  const place = setting({}, { 'check.sh': check });
  rmSync(join(place.cwd, '.git'), { recursive: true });
  await mission({}, place);
  expect(endings(place.cwd)).toEqual(['handed off', 'PASS']);
  expect(readState(place.cwd).phase).toBe('complete');
  // Twice at the worker's dispatch, to learn that out.txt is output; then at its handoff, and at completion.
  expect(readFileSync(log, 'utf8')).toBe('run\n'.repeat(4));
  expect(readFeatures(place.cwd).features[0].handoff.filesChanged).toEqual(['src/a.js']);
});
