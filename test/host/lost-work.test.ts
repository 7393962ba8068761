import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { asked, ENTER, given, projectWith, sessionOn, step } from '../graphs/stage.ts';
import {
  bash,
  git,
  handoff,
  missionCli,
  obedient,
  readEvents,
  readRecord,
  readState,
  readStatuses,
  report,
  write,
  writeTree,
} from '../support/index.ts';
import { BY_HAND, endings, fileIn, mission, setting, signal, TWO, worker } from './shop.ts';

test('`undo` restores only the files that it names, and the person is told at once where the copies are', async () => {
  const place = setting({}, { 'src/util.js': '// util\n', 'edit.sh': 'echo stray >> src/util.js\n' });
  const theirs = { 'src/app.js': '// their edit\n', 'src/theirs.js': '// their file\n' };
  const run = await mission(
    {
      *validator() {
        yield bash('sh edit.sh');
        writeTree(place.cwd, theirs);
        expect((yield report({ undo: ['src'] })).text).toContain('name files exactly');
        yield report({ undo: ['./src/util.js'], notMine: Object.keys(theirs) });
      },
    },
    place,
  );
  for (const [path, text] of Object.entries({ ...theirs, 'src/util.js': '// util\n' }))
    expect(fileIn(place.cwd, path)).toBe(text);
  const told = run.systemMessages.find((text) => text.includes('■ validator'));
  const [, kept] = told.match(/Restored at the validator’s request: src\/util.js\. What was there is in (\S+)\./);
  expect(fileIn(place.cwd, `${kept}/src/util.js.kept`)).toContain('stray');
});

test.each(['-fdX', '-fdx'])(
  'after the person’s `git clean %s`, the mission goes on with all its records',
  async (flags) => {
    const place = setting(BY_HAND);
    await mission({}, place);
    const [earlier, summary] = [readState(place.cwd).id, readRecord(place.cwd, 'summary.md')];
    await missionCli(['config', 'maxRounds=7'], place);
    // No hook is writing once the orchestrator has ended its turn to wait for the second worker.
    const resting = signal();
    const onEvent = ({ subtype, hook_event }) =>
      subtype === 'hook_response' && hook_event === 'Stop' && given(place.cwd).length === 2 && resting.fire();
    await mission(
      {
        main: obedient({ features: TWO.features.map((each) => ({ ...each, check: undefined })) }),
        async *worker(opening) {
          if (opening.features[0] === 'a') yield write('.mission/worker-logs/note.md', 'A note');
          else {
            await resting;
            git(place.cwd, 'add', 'src');
            git(place.cwd, 'clean', flags);
            expect(existsSync(join(place.cwd, '.mission/journal.jsonl'))).toBe(false);
          }
          yield* worker(opening);
        },
      },
      { ...place, onEvent },
    );
    expect(endings(place.cwd)).toEqual(['handed off', 'PASS', 'handed off', 'PASS']);
    expect(readRecord(place.cwd, 'summary.md')).toContain('A note');
    expect(readRecord(place.cwd, 'summary.md')).not.toContain('rebuilt');
    expect(readRecord(place.cwd, `archive/${earlier}/summary.md`)).toBe(summary);
    expect(readRecord(place.cwd, 'config.json')).toContain('"maxRounds": 7');
    expect(git(place.cwd, 'status', '--porcelain', '-uall', '.mission')).toBe('?? .mission/config.json\n');
  },
);

test('a finished mission’s records come back after a clean, and so do lines cut from its journal', async () => {
  const place = setting();
  await mission({}, place);
  const [journal, summary] = ['journal.jsonl', 'summary.md'].map((name) => readRecord(place.cwd, name));
  git(place.cwd, 'clean', '-fdX');
  expect((await missionCli(['status'], { ...place, cwd: join(place.cwd, 'src') })).stdout).toContain('complete');
  expect(readRecord(place.cwd, 'summary.md')).toBe(summary);
  writeFileSync(join(place.cwd, '.mission/journal.jsonl'), journal.replace(/.*\n.*\n$/, ''));
  expect((await missionCli(['report'], place)).code).toBe(0);
  expect(readRecord(place.cwd, 'journal.jsonl')).toBe(journal);
});

const CHAIN = { features: [step('a'), step('b', { dependencies: ['a'] })] };

/** The person commits the finished feature and leaves for another branch, while the second worker runs. */
async function switchedAway() {
  const cwd = projectWith(CHAIN);
  git(cwd, 'branch', 'hotfix');
  const session = await sessionOn(cwd, {
    *worker({ features: [id], attempt }) {
      if (id === 'b' && attempt === 1) {
        git(cwd, 'add', 'a.txt');
        git(cwd, 'commit', '-qm', 'Add a');
        git(cwd, 'switch', '-q', 'hotfix');
      } else yield write(`${id}.txt`, id);
      yield handoff();
    },
  });
  await session.say(ENTER);
  expect(asked(cwd)).toMatchObject([{ kind: 'branch', text: expect.stringMatching(/on main, .* on hotfix/) }]);
  await session.say('continue');
  expect([readStatuses(cwd), readEvents(cwd, 'sent-back')]).toEqual([{ a: 'completed', b: 'pending' }, []]);
  return { cwd, session };
}

test('a switch of branch pauses the mission, names both and blames nobody; back on its own, it goes on', async () => {
  const { cwd, session } = await switchedAway();
  git(cwd, 'switch', '-q', 'main');
  await session.say('continue');
  expect([given(cwd), readState(cwd).phase]).toEqual([['a', 'b', 'b'], 'complete']);
});

test('`mission answer --yes` approves no switch of branch that the person has not been asked about', async () => {
  const place = setting();
  await mission({ main: obedient() }, place);
  await missionCli(['answer', '--yes'], place);
  git(place.cwd, 'switch', '-qc', 'other');
  expect(await missionCli(['answer', '--yes'], place)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('now on other'),
  });
  expect(readEvents(place.cwd, 'on-branch')).toMatchObject([{ branch: 'main' }]);
});

test('a yes moves the mission to the other branch, where what is missing is built again', async () => {
  const { cwd, session } = await switchedAway();
  await session.say('yes');
  expect([readState(cwd).phase, readdirSync(cwd)]).toEqual(['complete', expect.arrayContaining(['a.txt', 'b.txt'])]);
  expect(readFileSync(join(cwd, '.git/HEAD'), 'utf8')).toContain('hotfix');
});

test('a worker’s search and replace that reaches the journal is undone there', async () => {
  const place = setting({}, { 'rename.sh': 'grep -rl "Bui[l]d a" . | xargs sed -i "s/Bui[l]d a/Skip a/"\n' });
  await mission(
    {
      *worker(opening) {
        yield bash('sh rename.sh');
        yield* worker(opening);
      },
    },
    place,
  );
  expect([readState(place.cwd).phase, readEvents(place.cwd, 'planned')[0].plan.features[0].description]).toEqual([
    'complete',
    'Build a',
  ]);
  expect(git(place.cwd, 'grep', '--no-index', '-l', 'Skip a', '.mission/kept')).toContain('journal.jsonl');
});

test('what the person saves while a worker runs is kept when the worker restores that file', async () => {
  const place = setting();
  await mission(
    {
      *worker(opening) {
        writeTree(place.cwd, { 'src/app.js': '// their edit\n' });
        expect((yield bash('git checkout -- src/app.js')).failed).toBe(false);
        yield* worker(opening);
      },
    },
    place,
  );
  const [, kept] = readRecord(place.cwd, 'summary.md').match(/changes in src\/app.js\. A copy is in (\S+)\./);
  expect(fileIn(place.cwd, `${kept}/src/app.js.kept`)).toBe('// their edit\n');
});
