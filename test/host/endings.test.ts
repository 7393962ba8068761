import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyWithoutModule } from '../../src/scripted/without-mods.ts';
import {
  apiError,
  bash,
  call,
  delegate,
  dispatch,
  handBack,
  handoff,
  hang,
  missionCli,
  needs,
  obey,
  openSession,
  openTerminal,
  ROOT,
  readEvents,
  readRecord,
  readState,
  readStatuses,
  report,
  runClaude,
  say,
  scratch,
  scriptedModel,
  startClaude,
  until,
  write,
  writePlan,
} from '../support/index.ts';
import { MODES } from '../support/modes.ts';
import { BY_HAND, castOf, endings, mission, ONE, setting, signal, worker } from './shop.ts';

test('a lease ends on an API error, on a kill and when another hook refuses the dispatch', async () => {
  const started = signal();
  const refuse = join(
    scratch({ 'refuse.sh': 'if grep -q REFUSE; then echo "Not now" >&2; exit 2; fi\n' }),
    'refuse.sh',
  );
  const hooks = { PreToolUse: [{ matcher: 'Agent', hooks: [{ type: 'command', command: `sh ${refuse}` }] }] };
  const cast = {
    async *main() {
      yield writePlan(ONE);
      expect((yield dispatch('worker', 'a', { description: 'REFUSE' })).failed).toBe(true);
      yield* obey(yield* killed(yield* delegate(dispatch('worker', 'a'))));
    },
    *worker(opening) {
      while (opening.attempt === 1) yield apiError(400);
      if (opening.attempt === 2) {
        yield write('src/half.js', '// half\n');
        started.fire();
        yield hang();
      } else yield* worker(opening);
    },
  };
  async function* killed(heard) {
    expect(heard.text).toContain('Next: dispatch mission:mission-worker');
    const [, id] = (yield dispatch('worker', 'a')).text.match(/agentId: (\w+)/);
    await started;
    return yield call('TaskStop', { task_id: id });
  }
  const run = await mission(cast, { settings: BY_HAND, args: ['--settings', JSON.stringify({ hooks })] });
  expect(endings(run.cwd)).toEqual([
    'dispatch failed',
    // StopFailure, the notification and the orchestrator's stop race to report it.
    expect.stringMatching(/API error|failed to run|ended with no reply/),
    'was killed',
    'handed off',
    'PASS',
  ]);
  expect(run.heard('worker')).toContain('perhaps half done: src/half.js');
  expect(readState(run.cwd).phase).toBe('complete');
});

test('a lease ends when its agent reaches a turn limit', async () => {
  const plugin = copyWithoutModule(ROOT, scratch());
  const prompt = join(plugin, 'agents/mission-worker.md');
  writeFileSync(prompt, readFileSync(prompt, 'utf8').replace('\n', '\nmaxTurns: 2\n'));
  const endless = function* (opening) {
    while (opening.attempt === 1) yield bash('true');
    yield* worker(opening);
  };
  const { cwd } = await mission({ worker: endless }, { plugins: [plugin] });
  expect(endings(cwd)).toEqual(['ended with no reply', 'handed off', 'PASS']);
});

test('agents in the foreground, and agents that hand back in auto mode, pass the same gates', async () => {
  const foreground = await mission(
    {
      *main() {
        yield writePlan(ONE);
        expect((yield dispatch('worker', 'a', { run_in_background: false })).text).toContain(
          'Next: dispatch mission:mission-validator',
        );
        yield dispatch('validator', 'a', { run_in_background: false });
        yield say('Done.');
      },
    },
    { settings: BY_HAND },
  );
  expect(readState(foreground.cwd).phase).toBe('complete');

  const allow = `echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}'`;
  const hooks = { PreToolUse: [{ hooks: [{ type: 'command', command: allow }] }] };
  const cast = {
    *worker() {
      expect((yield handBack(handoff())).text).toContain('a is not good');
      yield write('src/a.js', '// good\n');
      yield handBack(handoff());
    },
    *validator() {
      yield handBack(report());
    },
  };
  const auto = await mission(cast, { permissionMode: 'auto', args: ['--settings', JSON.stringify({ hooks })] });
  expect(endings(auto.cwd)).toEqual(['handed off', 'PASS']);
  expect(readState(auto.cwd).phase).toBe('complete');
});

test('after a crash of the host, --resume restores the protocol, the plan and the half-done files', async () => {
  const place = setting();
  const started = signal();
  const model = await scriptedModel(
    castOf({
      *worker(opening) {
        if (opening.attempt > 1) return yield* worker(opening);
        yield write('src/half.js', '// half\n');
        started.fire();
        yield hang();
      },
    }),
  );
  const first = await startClaude({ ...place, model, prompt: '/enter-mission Build the shop' });
  await started;
  await until(
    () =>
      first.events.some(({ type }) => type === 'result') ||
      model.requests.filter(({ actor }) => actor === 'main').length === 3,
  );
  first.kill();
  const { sessionId } = await first.done;
  const second = await runClaude({ ...place, model, resume: sessionId, prompt: 'continue' });
  expect(second.heard('main')).toMatch(
    /You are the orchestrator[\s\S]*Goal: Build the shop[\s\S]*○ a[\s\S]*half done: src\/half.js/,
  );
  expect(readState(place.cwd).phase).toBe('complete');
});

test('the mission survives compaction and /clear, and no hook revives it after an exit', async () => {
  const place = setting();
  const heardAfter = {};
  const main = function* () {
    yield writePlan(ONE);
    yield* delegate(dispatch('worker', 'a'));
    yield* delegate(dispatch('validator', 'a'));
    heardAfter.compact = yield say('NEEDS HUMAN: Go on?');
    heardAfter.clear = yield say('Still waiting.');
    heardAfter.write = yield write('src/app.js', 'x');
    yield say('Still waiting.');
    heardAfter.exit = yield write('src/app.js', 'mine');
    yield say('Done.');
  };
  const validator = function* () {
    yield report({ verdict: 'FAIL', summary: 'The total is wrong.' });
  };
  const session = await openSession({ ...place, cast: castOf({ main, validator }) });
  await session.send('/enter-mission Build the shop');
  await session.until(() => readEvents(place.cwd, 'asked').length && session.events.at(-1).type === 'result');
  await session.send('/compact');
  expect(readRecord(place.cwd, 'checkpoint.md')).toContain('Last verdict: FAIL on a: The total is wrong.');
  await session.send('Where were we?');
  await session.send('/clear');
  await session.send('And now?');
  for (const after of ['compact', 'clear'])
    expect(heardAfter[after].text).toMatch(
      /You are the orchestrator[\s\S]*Goal: Build the shop[\s\S]*Last verdict: FAIL/,
    );
  expect(heardAfter.write.failed).toBe(true);

  await session.send('/exit-mission');
  await session.send('/compact');
  await session.send('Change the app yourself');
  const { sessionId } = await session.close();
  expect(heardAfter.exit.failed).toBe(false);
  await runClaude({
    ...place,
    resume: sessionId,
    prompt: 'Hello',
    cast: {
      *main() {
        yield say('Hi.');
      },
    },
  });
  expect(readState(place.cwd)).toMatchObject({ active: false, endedAt: expect.any(String) });
});

test.each(['worker', 'validator'])(
  '/exit-mission ends a running %s at its next tool call, and another session can resume',
  async (role) => {
    const place = setting();
    const [running, exited] = [signal(), signal()];
    const late = role === 'worker' ? 'src/late.js' : 'test/late.test.js';
    const slow = async function* () {
      running.fire();
      await exited;
      yield write(late, '// late\n');
      throw new Error('The agent went on after the exit.');
    };
    const session = await openSession({ ...place, cast: castOf({ [role]: slow }) });
    await session.send('/enter-mission Build the shop');
    await running;
    await session.send('/exit-mission');
    await session.until(() => !readState(place.cwd).active);
    exited.fire();
    await session.close();
    expect(existsSync(join(place.cwd, late))).toBe(false);
    expect(readStatuses(place.cwd)).toEqual({ a: role === 'worker' ? 'pending' : 'implemented' });

    await mission(
      {
        *main(opening) {
          yield* obey(opening);
        },
      },
      { ...place, prompt: '/enter-mission' },
    );
    expect(readState(place.cwd).phase).toBe('complete');
  },
);

test('`mission exit` from a terminal ends the orchestrator’s turn, while a script inside the session cannot use it', async () => {
  const place = setting();
  const program = join(import.meta.dirname, '../../dist/mission.cjs');
  const main = async function* () {
    const sneaky = `node -e 'child_process.execFileSync("node", [process.env.PROGRAM, "ex" + "it"])'`;
    expect((yield bash(sneaky)).text).toContain('Only the person may end a mission');
    expect((await missionCli(['exit'], place)).stdout).toContain('Mission stopped');
    yield write('src/late.js', 'x');
    throw new Error('The orchestrator went on after the exit.');
  };
  await mission({ main }, { ...place, env: { PROGRAM: program } });
  expect(existsSync(join(place.cwd, 'src/late.js'))).toBe(false);
  expect(readState(place.cwd).active).toBe(false);
});

test.for(
  MODES.flatMap((mode) => [
    { ...mode, next: 'a stop' },
    { ...mode, next: 'a tool call' },
  ]),
)('in the terminal with $name, /exit-mission typed mid-turn takes hold at $next', async ({ env, next }, context) => {
  needs(context, 'tmux');
  const place = setting();
  const [busy, typed] = [signal(), signal()];
  const main = async function* () {
    yield writePlan(ONE);
    busy.fire();
    await typed;
    yield next === 'a stop' ? say('Done.') : bash('touch late.log');
    throw new Error('The turn went on after the exit.');
  };
  const terminal = await openTerminal({ ...place, env, cast: castOf({ main }) });
  await terminal.submit('/enter-mission Build the shop');
  await busy;
  await terminal.submit('/exit-mission ');
  await until(() => isQueued(place.home));
  typed.fire();
  await terminal.waitFor('Mission stopped');
  terminal.close();
  expect(readState(place.cwd).active).toBe(false);
  expect(readEvents(place.cwd, 'stop-refused')).toEqual([]);
  expect(existsSync(join(place.cwd, 'late.log'))).toBe(false);
});

function isQueued(home) {
  const folder = join(home, '.claude/projects');
  const transcripts = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.jsonl'));
  return transcripts.some((name) => readFileSync(join(folder, name), 'utf8').includes('"content":"/exit-mission'));
}

test('in the terminal, the host’s own prompt shows the checks, and approving it starts the mission', async (context) => {
  needs(context, 'tmux');
  const place = { ...setting(), home: scratch() };
  const terminal = await openTerminal({ ...place, cast: castOf() });
  await terminal.submit('/enter-mission Build the shop');
  await terminal.waitFor(/Mission will run these checks[\s\S]*sh check.sh a[\s\S]*1\. Yes/);
  // The host ignores keys for a moment after a prompt appears.
  await until(() => {
    const asking = terminal.capture().includes('1. Yes');
    if (asking) terminal.keys('Enter');
    return !asking;
  });
  const screen = await terminal.waitFor('Complete: 1 feature');
  terminal.close();

  for (const banner of ['Started: Build the shop', '▶ worker on a', '■ validator on a: PASS'])
    expect(screen).toContain(banner);
});
