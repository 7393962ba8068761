import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  bash,
  delegate,
  dispatch,
  edit,
  handoff,
  homeWith,
  missionCli,
  openSession,
  read,
  runClaude,
  sampleProject,
  say,
  scratch,
  together,
  until,
  write,
  writePlan,
  writeTree,
} from '../support/index.ts';
import { MODES } from '../support/modes.ts';
import { exists, isRunning, nodeSpy, pluginWithoutModule } from './spy.ts';

const PLAN = { features: [{ id: 'a', description: 'Part a' }] };
const PAUSE = say('NEEDS HUMAN: Is that enough?');
const prompt = '/enter-mission Build it';

const userHook = (command: string) => ({
  '.claude/settings.json': JSON.stringify({ hooks: { PreToolUse: [{ hooks: [{ type: 'command', command }] }] } }),
});

function* refused(reply, rule = '') {
  expect(yield reply).toMatchObject({ failed: true, text: expect.stringContaining(`[MISSION GUARD] ${rule}`) });
}

/** The calls, counted from 1, that came back with a reminder. Each judgment counts a call, so a second one shows here. */
function* remindedAt(calls: number) {
  const reminded: number[] = [];
  for (let call = 1; call <= calls; call++) if ((yield bash('true')).text.includes('[MISSION]')) reminded.push(call);
  return reminded;
}

describe.for(MODES)('with $name', ({ name, env }) => {
  test('each call is judged once, by its caller and folder, beside the user’s own hooks', async () => {
    const spy = nodeSpy();
    const log = join(scratch(), 'log');
    const allow = '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}';
    const home = writeTree(
      homeWith({ models: { orchestrator: 'haiku' } }),
      userHook(`echo call >> ${log}; if grep -q vetoed; then echo Vetoed >&2; exit 2; fi; echo '${allow}'`),
    );
    const cwd = sampleProject({ '.env': 'KEY=1', 'test/a.js': '' });
    let guardsInWorker = 0;
    const run = await runClaude({
      cwd,
      home,
      prompt,
      env: { ...env, ...spy.env },
      cast: {
        *main() {
          yield writePlan(PLAN);
          yield* refused(write('a.js', ''), 'orchestrator-writes');
          yield dispatch('worker', 'a', { run_in_background: false });
          yield bash('cd .mission');
          yield* refused(bash('echo x > state.json'), 'mission-state');
          yield PAUSE;
        },
        *worker() {
          expect((yield write('a.js', 'a')).failed).toBe(false);
          const before = spy.guards();
          yield* refused(write('test/b.js', ''), 'worker');
          yield* refused(read('.env'), 'credentials');
          expect(yield write('vetoed.js', '')).toMatchObject({ failed: true, text: expect.stringContaining('Vetoed') });
          expect(yield* remindedAt(8)).toEqual([7]);
          guardsInWorker = spy.guards() - before;
          yield handoff();
        },
      },
    });
    expect(guardsInWorker).toBe(name === 'mods on' ? 0 : 11);
    expect(spy.children()).toHaveLength(name === 'mods on' ? 1 : 0);
    expect(readFileSync(log, 'utf8').match(/call/g)).toHaveLength(17);
    // The module gives the orchestrator its model. Without it, the person is told.
    expect(run.systemMessages.join().includes('models.orchestrator is haiku')).toBe(name !== 'mods on');
    expect(['a.js', 'test/b.js', 'vetoed.js'].map((path) => exists(cwd, path))).toEqual([true, false, false]);
  });

  test('a push is put to the person, and fails where there is none', async () => {
    const cwd = sampleProject();
    await runClaude({
      cwd,
      prompt,
      env,
      cast: {
        *main() {
          yield writePlan(PLAN);
          expect(yield bash('git push')).toMatchObject({
            failed: true,
            text: expect.stringContaining('[MISSION GUARD] git-push'),
          });
          yield PAUSE;
        },
      },
    });
  });

  test('an exit ends an agent at its next call', async () => {
    const [cwd, home] = [sampleProject(), scratch()];
    const run = await runClaude({
      cwd,
      home,
      prompt,
      env,
      cast: {
        *main() {
          yield writePlan(PLAN);
          yield* delegate(dispatch('worker', 'a'));
        },
        async *worker() {
          yield bash('true');
          await missionCli(['exit'], { cwd, home });
          yield write('a.js', '');
        },
      },
    });
    expect(run.requestsOf('worker')).toHaveLength(2);
    expect(exists(cwd, 'a.js')).toBe(false);
  });

  test('a session on no mission starts no Node', async () => {
    const spy = nodeSpy();
    const cwd = sampleProject();
    await runClaude({
      cwd,
      prompt: 'Hello',
      env: { ...env, ...spy.env },
      cast: {
        *main() {
          yield* [write('a.js', 'a'), edit('a.js', 'a', 'b'), read('a.js'), bash('true')];
        },
      },
    });
    expect(readFileSync(join(cwd, 'a.js'), 'utf8')).toBe('b');
    expect(spy.all()).toBe('');
  });
});

test('the executables take over from a child that hangs or dies, in mid-call too, until a new one is held', async () => {
  const spy = nodeSpy();
  const cwd = sampleProject();
  const child = () => spy.children().at(-1);
  async function* takenOver() {
    const [guards, children] = [spy.guards(), spy.children().length];
    yield* refused(write('a.js', ''), 'orchestrator-writes');
    expect(spy.guards()).toBe(guards + 1);
    await until(() => spy.children().length > children);
    yield* refused(write('a.js', ''), 'orchestrator-writes');
    expect(spy.guards()).toBe(guards + 1);
  }
  await runClaude({
    cwd,
    prompt,
    env: spy.env,
    cast: {
      async *main() {
        yield writePlan(PLAN);
        // The call waits on a child that never answers, which the module then ends.
        process.kill(child(), 'SIGSTOP');
        yield* takenOver();
        const killed = child();
        process.kill(killed, 'SIGKILL');
        yield* refused(write('a.js', ''), 'orchestrator-writes');
        await until(() => child() !== killed);
        yield PAUSE;
      },
    },
  });
  expect(exists(cwd, 'a.js')).toBe(false);
});

test('while the executables judge one agent’s calls, another’s are neither missed nor judged twice', async () => {
  const cwd = sampleProject();
  let working = true;
  await runClaude({
    cwd,
    prompt,
    home: writeTree(scratch(), userHook('sleep 0.02')),
    cast: {
      *main() {
        yield writePlan(PLAN);
        yield dispatch('worker', 'a');
        // The child declines a plan, so these keep an executable's call in flight.
        while (working) yield* refused(writePlan({ features: 'none' }), 'plan');
        yield say('Waiting.');
        yield PAUSE;
      },
      *worker() {
        expect(yield* remindedAt(23)).toEqual([11, 22]);
        for (let round = 0; round < 4; round++) {
          const { text } = yield together(read('.env'), read('.env.local'), write('test/a.js', ''));
          expect(text.match(/\[MISSION GUARD\]/g)).toHaveLength(3);
        }
        working = false;
        yield handoff({ status: 'blocked' });
      },
    },
  });
  expect(working).toBe(false);
});

test('a nested claude with no module is guarded, though it inherits a claim on its very session', async () => {
  const [cwd, session] = [sampleProject(), randomUUID()];
  const run = await runClaude({
    cwd,
    prompt,
    plugins: [pluginWithoutModule()],
    args: ['--session-id', session],
    env: { CLAUDE_PID: '1', CLAUDE_CODE_SESSION_ID: session, MISSION_JUDGED: `1:${session}` },
    cast: {
      *main() {
        yield write('a.js', '');
        yield PAUSE;
      },
    },
  });
  expect(run.heard('main')).toContain('[MISSION GUARD] orchestrator-writes');
});

test('the child is held only while the session is on a mission', async () => {
  const spy = nodeSpy();
  const session = await openSession({
    cwd: sampleProject(),
    env: spy.env,
    cast: {
      *main() {
        yield say('Hello.');
        yield bash('true');
        yield PAUSE;
      },
    },
  });
  await session.send('Hello');
  expect(spy.children()).toEqual([]);
  await session.send(prompt);
  const child = await session.until(() => spy.children()[0]);
  expect(isRunning(child)).toBe(true);
  await session.send('/exit-mission');
  await session.send('Thanks');
  await session.until(() => !isRunning(child));
  expect(spy.children()).toHaveLength(1);
  await session.close();
});
