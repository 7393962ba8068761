import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  bash,
  delegate,
  dispatch,
  handoff,
  homeWith,
  missionCli,
  obedient,
  obey,
  openSession,
  read,
  readEvents,
  readRecord,
  readState,
  readStatuses,
  report,
  say,
  write,
  writePlan,
} from '../support/index.ts';
import { BY_HAND, castOf, checkOf, endings, feature, mission, ONE, setting, signal, TWO, worker } from './shop.ts';

const issue = (severity, description = 'It is slow') => ({ severity, file: 'src/a.js', description });

test('no handoff, a malformed one and a false "done" are each sent back with the cause; the fourth fault fails the feature', async () => {
  const { cwd, heard } = await mission({
    *worker(opening) {
      if (opening.attempt > 1) return yield* worker(opening);
      expect((yield say('All finished!')).text).toMatch(/no `HANDOFF:`[\s\S]*HANDOFF: \{"summary"/);
      expect((yield handoff({ status: 'finished' })).text).toMatch(
        /status: found "finished".*done, needs-tests, blocked/,
      );
      expect((yield handoff()).text).toMatch(/`sh check.sh a` fails\nError: a is not good/);
      yield write('src/a.js', '// still bad\n');
      yield handoff();
    },
  });
  expect(endings(cwd)).toEqual(['failed (checks-failing)', 'handed off', 'PASS']);
  expect(heard('worker')).toContain('Earlier findings: The worker was sent back 3 times');
  expect(readState(cwd).phase).toBe('complete');
});

test('a PASS on red checks or with a HIGH issue does not stand, nor does a report file', async () => {
  const { cwd } = await mission({
    *worker(opening) {
      if (opening.attempt > 1) return yield* worker(opening);
      yield write('src/a.js', '// a start\n');
      yield say(
        'Here it is.\n```json\nHANDOFF: {"summary": "Wrote it.", "status": "needs-tests", "testsNeeded": ["a works"],}\n```\nThanks.',
      );
    },
    *validator({ attempt, text }) {
      if (attempt > 1) return yield report({ issues: [issue('LOW', 'Odd name')] });
      expect(text).toContain('It asks for tests: a works');
      yield write('.mission/reports/verdict.md', 'REPORT: {"verdict":"PASS","summary":"Fine"}');
      expect((yield say('My report is in .mission/reports/verdict.md')).text).toContain('no `REPORT:`');
      expect((yield report()).text).toMatch(/A PASS needs passing checks[\s\S]*a is not good/);
      expect((yield report({ issues: [issue('HIGH')] })).text).toContain('A PASS cannot list');
      yield report({ verdict: 'FAIL', issues: [issue('HIGH')] });
    },
  });
  expect(endings(cwd)).toEqual(['needs tests', 'FAIL', 'handed off', 'PASS']);
  expect(readRecord(cwd, 'summary.md')).toMatch(/## Open issues\n\n- a: LOW src\/a.js: Odd name\n$/);
});

test('a worker that breaks a finished feature is sent back, and one broken later is reopened', async () => {
  const place = setting(BY_HAND);
  const { heard } = await mission(
    {
      *main() {
        yield writePlan(TWO);
        for (const id of ['a', 'b']) for (const role of ['worker', 'validator']) yield* delegate(dispatch(role, id));
        writeFileSync(join(place.cwd, 'src/a.js'), '// broken\n');
        const held = yield say('All done.');
        expect(readStatuses(place.cwd)).toEqual({ a: 'failed', b: 'completed' });
        yield* obey(held);
      },
      *worker(opening) {
        if (opening.features[0] === 'a') return yield* worker(opening);
        yield bash('echo "// good" > src/b.js; echo "// bad" > src/a.js');
        expect((yield handoff()).text).toMatch(/passed before your changes[\s\S]*a is not good/);
        yield* worker({ features: ['a'] });
      },
    },
    place,
  );
  expect(heard('worker')).toContain('Reopened: `sh check.sh a` fails');
  expect(readState(place.cwd).phase).toBe('complete');
});

test('tests may come first, and that report completes nothing', async () => {
  const { cwd, heard } = await mission({
    *main() {
      yield writePlan(ONE);
      yield* obey(yield* delegate(dispatch('validator', 'a')));
    },
    *validator({ attempt }) {
      if (attempt === 1) yield write('test/a.test.js', '// first\n');
      yield report({ summary: 'Tests are written.' });
    },
  });
  expect(endings(cwd)).toEqual(['wrote tests first', 'handed off', 'PASS']);
  expect(heard('worker')).toContain('A validator wrote tests first');
});

test('repeated stops are held twice and then pause, well short of the host’s cap; "continue" goes on', async () => {
  const place = setting(BY_HAND);
  const main = function* () {
    yield writePlan(ONE);
    expect((yield say('Done.')).text).toContain('The mission is not complete');
    yield bash('true');
    expect((yield say('Done.')).text).toContain('Next: dispatch');
    yield* obey(yield say('Done.'));
  };
  const session = await openSession({ ...place, cast: castOf({ main }) });
  await session.send('/enter-mission Build it');
  expect(session.model.requests).toHaveLength(5);
  expect(readRecord(place.cwd, 'NEEDS_HUMAN.md')).toContain('3 times in a row with no progress');
  expect(readState(place.cwd)).toMatchObject({ active: true, currentAction: 'waiting for the person' });
  await session.send('continue');
  await session.until(() => readState(place.cwd).phase === 'complete');
  expect(existsSync(join(place.cwd, '.mission/NEEDS_HUMAN.md'))).toBe(false);
  await session.close();
});

test('the orchestrator’s question pauses, its answer reaches the next brief, and a question back answers nothing', async () => {
  const place = setting(BY_HAND);
  const main = function* () {
    yield writePlan(ONE);
    yield say('I looked.\n\nNEEDS HUMAN: Which colour?');
    yield say('Noted.');
    yield say('NEEDS HUMAN: Which size?');
    yield say('Size is how big it is.');
    yield* obey(yield* delegate(dispatch('worker', 'a')));
  };
  const session = await openSession({ ...place, cast: castOf({ main }) });
  await session.send('/enter-mission Build it');
  expect(readRecord(place.cwd, 'NEEDS_HUMAN.md')).toContain('Which colour?');
  await session.send('Blue');
  await session.send('What do you mean?');
  expect(readRecord(place.cwd, 'NEEDS_HUMAN.md')).toContain('Which size?');
  await session.send('Large');
  await session.until(() => readState(place.cwd).phase === 'complete');
  expect((await session.close()).heard('worker')).toMatch(
    /"Which colour\?", answered: Blue\n.*"Which size\?", answered: Large/,
  );
});

test('a stop after the person spoke pauses the mission, and is not pushed on', async () => {
  const place = setting();
  const [working, typed] = [signal(), signal()];
  const main = async function* () {
    yield writePlan(ONE);
    working.fire();
    await typed;
    expect((yield bash('true')).text).toContain('Hold on a moment');
    yield* obey(yield say('Holding.'));
  };
  const session = await openSession({ ...place, cast: castOf({ main }) });
  const turn = session.send('/enter-mission Build it');
  await working;
  const interruption = session.send('Hold on a moment');
  typed.fire();
  await Promise.all([turn, interruption]);
  expect(session.model.requests).toHaveLength(3);
  expect(readState(place.cwd).currentAction).toBe('waiting for the person');
  await session.send('go on');
  await session.until(() => readState(place.cwd).phase === 'complete');
  await session.close();
});

test.each([
  ['standard', 'A budget is spent: maxRounds 1/1 (a)'],
  ['cautious', 'The validator found: CRITICAL'],
  ['relentless', undefined],
])('persistence %s', async (persistence, question) => {
  const validator = function* ({ attempt }) {
    yield attempt === 1 ? report({ verdict: 'FAIL', issues: [issue('CRITICAL')] }) : report();
  };
  const run = await mission(
    { validator },
    { settings: { persistence, maxRounds: persistence === 'cautious' ? 10 : 1 } },
  );
  expect(readState(run.cwd).phase).toBe(question ? 'orchestrator' : 'complete');
  if (question) expect(run.systemMessages.at(-1)).toContain(question);
  else expect(run.systemMessages.join()).toContain('Past maxRounds 1/1');
});

test('an issue that comes back rises a level', async () => {
  const { cwd } = await mission({
    *validator({ attempt }) {
      yield attempt === 3 ? report() : report({ verdict: attempt === 1 ? 'FAIL' : 'PASS', issues: [issue('MEDIUM')] });
    },
  });
  expect(readState(cwd).issuesTrend.map(({ medium, high }) => [medium, high])).toEqual([
    [1, 0],
    [0, 1],
    [0, 0],
  ]);
  expect(endings(cwd).filter((how) => how !== 'handed off')).toEqual(['FAIL', 'FAIL', 'PASS']);
});

test('an unapproved check never runs: the mission pauses and names the setting, which then lets it go on', async () => {
  const place = { ...setting({}, { 'check.sh': 'touch ran.log\n' }), home: homeWith({}) };
  const main = function* () {
    expect(yield writePlan(ONE)).toMatchObject({ failed: true, text: expect.stringContaining(checkOf('a')) });
    yield bash(`node -e 'fs.writeFileSync(".mis"+"sion/features.json", process.argv[1])' '${JSON.stringify(ONE)}'`);
    expect((yield dispatch('worker', 'a')).failed).toBe(true);
    yield say('I cannot go on.');
  };
  const run = await mission({ main }, place);
  expect(run.systemMessages.at(-1)).toMatch(/Paused[\s\S]*sh check.sh a[\s\S]*allowedChecks/);
  expect(existsSync(join(place.cwd, 'ran.log'))).toBe(false);
  expect((await missionCli(['config', 'allowedChecks=sh check.sh *'], place)).code).toBe(0);
  await mission({ main: obedient() }, { ...place, prompt: '/enter-mission' });
  expect(readState(place.cwd).phase).toBe('complete');
  expect(existsSync(join(place.cwd, 'ran.log'))).toBe(true);
});

test('a later plan may add features, but dropping one or changing a begun check needs the person', async () => {
  const { cwd } = await mission({
    *main() {
      yield writePlan(TWO);
      yield* delegate(dispatch('worker', 'a'));
      yield read('.mission/features.json');
      expect((yield writePlan(ONE)).text).toMatch(/needs the person’s approval[\s\S]*drop.*b/);
      expect((yield writePlan({ features: [feature('a', { check: 'test -d src' }), TWO.features[1]] })).failed).toBe(
        true,
      );
      yield* obey(yield writePlan({ features: [...TWO.features, feature('c')] }));
    },
  });
  expect(readStatuses(cwd)).toEqual({ a: 'completed', b: 'completed', c: 'completed' });
});

test('a check has a time limit, leaves no process, sees no key, and only waits if it ran no tests', async () => {
  const files = {
    'slow.sh':
      'test -f src/a.js || exit 1; echo "key=[$JEV_API_KEY$ANTHROPIC_API_KEY]"; (sleep 3; touch survivor.log) & sleep 60\n',
    'empty/readme.txt': '',
  };
  const plan = { features: [feature('a', { check: 'sh slow.sh' }), feature('b', { check: 'node --test empty' })] };
  const main = function* () {
    yield writePlan(plan);
    for (const id of ['a', 'b']) yield* delegate(dispatch('worker', id));
    yield bash('sleep 3');
    yield say('NEEDS HUMAN: both are blocked');
  };
  const worker = function* ({ features: [id] }) {
    yield write(`src/${id}.js`, '// slow\n');
    yield handoff();
    yield handoff({ status: 'blocked', summary: 'The check cannot pass.' });
  };
  const run = await mission(
    { main, worker },
    { files, settings: { checkTimeoutSeconds: 2, jev: { mode: 'off' } }, env: { JEV_API_KEY: 'a-key-for-nobody' } },
  );
  expect(run.heard('worker')).toMatch(/`sh slow.sh` ran out of time \(checkTimeoutSeconds\)\nkey=\[\]/);
  expect(run.heard('worker')).toContain('`node --test empty` waits for tests');
  expect(existsSync(join(run.cwd, 'survivor.log'))).toBe(false);
  expect(readStatuses(run.cwd)).toEqual({ a: 'failed', b: 'implemented' });
});

test('running in bypassPermissions approves the checks', async () => {
  // The host allows that mode to root only in a sandbox.
  const { cwd } = await mission(
    {},
    { home: homeWith({}), permissionMode: 'bypassPermissions', env: { IS_SANDBOX: '1' } },
  );
  expect(readState(cwd).phase).toBe('complete');
});

test('the engine picks the adviser’s brief by where the mission stands, and its findings reach the next brief', async () => {
  const run = await mission({
    *main() {
      yield* delegate(dispatch('adviser'));
      yield writePlan(ONE);
      for (const role of ['adviser', 'worker', 'adviser', 'validator']) yield* delegate(dispatch(role, 'a'));
      yield* obey(yield* delegate(dispatch('adviser')));
    },
    *adviser({ job }) {
      expect((yield bash('echo x > src/app.js')).failed).toBe(true);
      yield say(`Findings of the ${job}.`);
    },
  });
  expect(readEvents(run.cwd, 'advised').map(({ text }) => text)).toEqual(
    ['plan', 'design', 'review', 'summarise'].map((job) => `Findings of the ${job}.`),
  );
  expect(run.heard('worker')).toMatch(/Findings of the design[\s\S]*Findings of the plan/);
  expect(run.heard('validator')).toContain('Findings of the review');
  expect(readRecord(run.cwd, 'summary.md')).toContain('Findings of the summarise');
});
