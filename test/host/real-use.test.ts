import { join } from 'node:path';
import { expect, test } from 'vitest';
import { asked, briefs, given } from '../graphs/stage.ts';
import { living, sleeper, stage } from '../run/rig.ts';
import {
  afterFile,
  bash,
  call,
  delegate,
  dispatch,
  handoff,
  needs,
  obedient,
  obey,
  openSession,
  openTerminal,
  ROOT,
  read,
  readEvents,
  readState,
  readStatuses,
  report,
  say,
  until,
  writePlan,
} from '../support/index.ts';
import { BY_HAND, castOf, endings, feature, mission, ONE, setting, signal, validator, worker } from './shop.ts';

test('under `mission run` every role gets the whole of a long task, or its path', async () => {
  const task = `${'Write the files with care. '.repeat(400)}Last of all, use teal.`;
  const staged = await stage(
    {
      *main({ text }) {
        const [, path] = text.match(/Read the whole in (\S+) first/);
        expect((yield read(path)).text).toContain(task);
        const covers = readEvents(staged.cwd, 'numbered')[0].statements.map(({ id }) => id);
        yield* obey(yield writePlan({ features: [{ id: 'a', description: 'A', covers }] }));
      },
      *validator({ text }) {
        yield report({
          requirements: text.match(/^R\d+(?=: )/gm).map((id) => ({ id, result: 'met', evidence: 'Seen.' })),
        });
      },
    },
    {},
  );
  expect((await staged.run(task)).code).toBe(0);
  for (const role of ['worker', 'validator']) expect(staged.requestsOf(role)[0].text).toContain(task);
});

test('a pasted image reaches every agent as a file that it can read', async (context) => {
  needs(context, 'tmux');
  const place = setting();
  const seen = [];
  const looking = (then) =>
    function* (opening) {
      const [path] = opening.text.match(/\.mission\/images\/\S+/);
      seen.push(JSON.stringify((yield read(path)).request.messages.slice(-3)).includes('"type":"image"'));
      yield* then(opening);
    };
  const cast = castOf({ worker: looking(worker), validator: looking(validator) });
  const terminal = await openTerminal({ ...place, cast });
  terminal.type('/enter-mission Build this ');
  await terminal.waitFor('Build this');
  terminal.type(`\x1b[200~${join(ROOT, 'docs/images/pane.png')}\x1b[201~`);
  await terminal.waitFor('[Image #1]');
  terminal.keys('Enter');
  await terminal.waitFor('✓ Complete');
  expect(seen).toEqual([true, true]);
  terminal.close();
});

test('a dispatch that the person stops at the host’s prompt leaves no lease to wait for', async (context) => {
  needs(context, 'tmux');
  const args = ['--settings', JSON.stringify({ permissions: { ask: ['Agent'] } })];
  const terminal = await openTerminal({ ...setting(BY_HAND), args, cast: castOf() });
  await terminal.submit('/enter-mission Build it');
  await terminal.waitFor('Do you want to proceed');
  terminal.keys('Escape');
  await terminal.waitFor('Interrupted');
  const earlier = terminal.model.requests.length;
  await terminal.submit('continue');
  const { text } = await until(() => terminal.model.requests[earlier], terminal.model);
  expect(text).toContain('Next: dispatch mission:mission-worker');
  terminal.close();
});

test('a failed feature that is replanned as a decision is decided', async () => {
  const place = setting();
  const decision = {
    id: 'a',
    kind: 'decision',
    question: 'Which?',
    routes: { uncertain: { to: [] }, other: { to: [] } },
  };
  const session = await openSession({
    ...place,
    cast: castOf({
      *main() {
        yield writePlan({ features: [{ id: 'a', description: 'A' }, feature('b', { dependencies: ['a'] })] });
        yield* delegate(dispatch('worker', 'a'));
        yield read('.mission/features.json');
        yield writePlan({ features: [decision, feature('b', { dependencies: ['a'] })] });
        yield* obey(yield say('It needs approval.'));
      },
      *worker(opening) {
        if (opening.features[0] === 'a') yield handoff({ status: 'blocked' });
        yield* worker(opening);
      },
    }),
  });
  await session.send('/enter-mission Build it');
  await session.until(() => readEvents(place.cwd, 'turn-ended').some(({ paused }) => paused));
  await session.send('yes');
  await session.until(() => readState(place.cwd).phase === 'complete');
  expect(readEvents(place.cwd, 'routed')).toMatchObject([{ feature: 'a', route: 'uncertain' }]);
});

test('`/mission-config` while a worker runs is not the worker’s change', async () => {
  const place = setting();
  const [working, configured] = [signal(), signal()];
  const session = await openSession({
    ...place,
    cast: castOf({
      async *worker(opening) {
        working.fire();
        await configured;
        yield* worker(opening);
      },
    }),
  });
  await Promise.all([session.send('/enter-mission Build it'), working]);
  expect((await session.send('/mission-config maxRounds=7')).result).toContain('Wrote');
  configured.fire();
  await session.until(() => readState(place.cwd).phase === 'complete');
  expect([endings(place.cwd), readEvents(place.cwd, 'sent-back')]).toEqual([['handed off', 'PASS'], []]);
});

test('in plan mode, a start, a dispatch and a run each say what to do, and nothing is spent', async () => {
  const place = setting();
  const refused = await mission({}, { ...place, permissionMode: 'plan' });
  expect([refused.result.result, refused.requests]).toEqual([
    expect.stringMatching(/shift\+tab.*\n.*Build the shop/),
    [],
  ]);

  const { sessionId } = await mission(
    {
      *main() {
        yield writePlan(ONE);
        yield say('NEEDS HUMAN: Ready?');
      },
    },
    place,
  );
  const resumed = await mission(
    {
      *main() {
        yield dispatch('worker', 'a');
        yield say('NEEDS HUMAN: leave plan mode');
      },
    },
    { ...place, permissionMode: 'plan', resume: sessionId, prompt: 'Ready' },
  );
  expect([resumed.heard('main'), given(place.cwd)]).toEqual([expect.stringContaining('plan-mode: The session'), []]);

  const staged = await stage();
  const run = await staged.mission(['run', '--plan', 'plan.json', '--', '--permission-mode', 'plan']);
  expect([run.code, run.stdout, staged.hosts().length]).toEqual([3, expect.stringContaining('plan mode'), 1]);
});

function* mumbling() {
  for (;;) yield say('Looks fine to me.');
}

test('a validator whose reply stays malformed is replaced, and its features stand', async () => {
  const run = await mission({ validator: ({ attempt }) => (attempt === 1 ? mumbling() : validator()) });
  expect(endings(run.cwd)).toEqual(['handed off', 'failed (no-report)', 'PASS']);
  expect([readEvents(run.cwd, 'failed'), readState(run.cwd).phase]).toEqual([[], 'complete']);
});

test('after three such validators the person is asked', async () => {
  const run = await mission({ validator: mumbling });
  expect([given(run.cwd, 'validator').length, readStatuses(run.cwd)]).toEqual([3, { a: 'implemented' }]);
  expect(asked(run.cwd)).toMatchObject([{ text: expect.stringContaining('3 validators in a row') }]);
});

const SLOW = { feature: 'a', severity: 'MEDIUM', description: 'It is slow' };
const severities = (cwd) => readEvents(cwd, 'reported').map(({ report: { issues } }) => issues[0]?.severity);

test('a MEDIUM that no worker was asked to fix stays one, however often it is reported', async () => {
  const run = await mission({
    main: obedient({ features: [feature('a'), feature('b', { dependencies: ['a'] })] }),
    *validator() {
      yield report({ issues: [SLOW] });
    },
  });
  expect([severities(run.cwd), given(run.cwd)]).toEqual([
    ['MEDIUM', 'MEDIUM'],
    ['a', 'b'],
  ]);
});

test('a MEDIUM rises once a worker has been sent to fix it', async () => {
  const run = await mission({
    *validator({ attempt }) {
      yield report([{ verdict: 'FAIL', issues: [SLOW] }, { issues: [SLOW] }, {}][attempt - 1]);
    },
  });
  expect(severities(run.cwd)).toEqual(['MEDIUM', 'HIGH', undefined]);
});

test('a worker sent to mend a file outside its feature’s runs alone, and a blocked one passes the finding on', async () => {
  const aside = (id) => feature(id, { files: [`src/${id}.js`] });
  const issues = [{ feature: 'a', severity: 'HIGH', file: 'src/app.js', description: 'It never calls a' }];
  const run = await mission({
    main: obedient({ features: [aside('a'), aside('b')] }),
    *worker(opening) {
      const mends = opening.features[0] === 'a' && opening.attempt > 1;
      if (mends) expect((yield bash('echo "// calls a" >> src/app.js')).failed).toBe(false);
      if (mends && opening.attempt === 2) yield handoff({ status: 'blocked' });
      yield* worker(opening);
    },
    *validator({ features, attempt }) {
      const all = [...issues, { feature: 'b', severity: 'HIGH', description: 'Wrong' }];
      yield report(features.length === 2 && attempt === 1 ? { verdict: 'FAIL', issues: all } : {});
    },
  });
  expect(briefs(run, 'worker', 'a')[2]).toContain('Still to fix: HIGH src/app.js: It never calls a');
  expect(readState(run.cwd).phase).toBe('complete');
});

function server() {
  const started = sleeper();
  afterFile(async () => {
    for (const pid of await living([started.pid()])) process.kill(pid);
  });
  return started;
}

const LEAVES = {
  nohup: (command) => bash(`nohup setsid ${command} >/dev/null 2>&1 &`),
  run_in_background: (command) => call('Bash', { command, run_in_background: true }),
};

test.each(Object.keys(LEAVES))('a server that a worker leaves with %s ends with its lease', async (how) => {
  const [left, kept] = [server(), server()];
  let alive = [];
  await mission({
    async *main() {
      yield LEAVES.nohup(kept.command);
      await until(kept.pid);
      yield* obey(yield writePlan(ONE));
    },
    async *worker(opening) {
      yield LEAVES[how](left.command);
      await until(left.pid);
      expect((yield handoff()).text).toMatch(/The engine ended process \d+ \(.*sleep/);
      yield* worker(opening);
    },
    async *validator() {
      alive = await living([left.pid(), kept.pid()]);
      yield report();
    },
  });
  expect(alive).toEqual([kept.pid()]);
});

test('in the terminal, where it could be the person’s, the server is named to them and to the next agent', async (context) => {
  needs(context, 'tmux');
  const [place, left] = [setting(), server()];
  const cast = castOf({
    async *worker(opening) {
      yield LEAVES.nohup(left.command);
      await until(left.pid);
      yield* worker(opening);
    },
  });
  const terminal = await openTerminal({ ...place, cast });
  await terminal.submit('/enter-mission Build it');
  const named = () => `process ${left.pid()} (sleep 170)`;
  expect(await terminal.waitFor('✓ Complete')).toContain(`left running: ${named()}`);
  expect(briefs(terminal.model, 'validator', 'a')[0]).toContain(`kill it if it is in your way: ${named()}`);
  terminal.close();
});
