import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import {
  bash,
  handoff,
  hang,
  obey,
  readEvents,
  readState,
  report,
  say,
  scratch,
  write,
  writePlan,
} from '../support/index.ts';
import { feature, jsonLines, living, planOf, sleeper, stage, transcriptsIn, worker } from './rig.ts';

/** A check that passes, but hangs once: in the first run after `b` is completed, which is the last gate's. */
function lastGate() {
  const asleep = sleeper();
  const script = `grep -q '"type":"completed","feature":"b"' .mission/journal.jsonl && mkdir "$0.seen" && ${asleep.command}; exit 0`;
  return { check: `sh ${scratch({ 'check.sh': script })}/check.sh`, pid: asleep.pid };
}

/** Waits until the runner has this process on its register, which it renews each second. */
async function registered({ home, until }, pid) {
  const projects = join(home, '.mission/projects');
  const register = join(projects, readdirSync(projects)[0], 'runner.json');
  await until(() => readFileSync(register, 'utf8').includes(`"pid":${pid},`));
}

test.for([
  ['Claude Code', []],
  ['the runner', []],
  ['Claude Code', ['--direct']],
  ['the runner', ['--direct']],
])('kill -9 of %s %j in every phase redoes no finished feature and repeats no side effect', async ([victim, mode]) => {
  const ledger = join(scratch(), 'published');
  const [building, gate] = [sleeper(), lastGate()];
  const plan = {
    checks: [gate.check],
    features: [feature('a', { sideEffect: true }), feature('b', { dependencies: ['a'] })],
  };
  const reached = new Set();
  const staged = await stage(
    {
      *main() {
        reached.add('planning');
        yield hang();
        yield* obey(yield writePlan(plan));
      },
      *adviser({ attempt }) {
        reached.add('planning');
        yield attempt === 1 ? hang() : say(`PLAN: ${JSON.stringify(plan)}`);
      },
      *worker(opening) {
        if (opening.features[0] === 'a') yield bash(`echo once >> ${ledger}`);
        else if (opening.attempt === 1) yield bash(building.command);
        yield* worker(opening);
      },
      *validator({ features: [id], attempt }) {
        if (id === 'b' && attempt === 1) {
          reached.add('validating');
          yield hang();
        }
        yield report();
      },
    },
    { settings: { allowedChecks: ['*'] } },
  );
  const { until, hosts, cwd } = staged;
  let runner = staged.startRun('Write the files', ...mode);
  async function strike(child?) {
    if (child && (await living(hosts())).length) await registered(staged, child);
    const doomed = [hosts().at(-1), ...(child ? [child] : [])];
    if (victim === 'Claude Code') process.kill(doomed[0], 'SIGKILL');
    else {
      runner.child.kill('SIGKILL');
      await runner.done;
    }
    await vi.waitFor(async () => expect(await living(doomed)).toEqual([]), { timeout: 30_000 });
    if (victim === 'the runner') runner = staged.startRun();
  }

  await until(() => reached.has('planning'));
  await strike();
  await strike(await until(building.pid));
  await until(() => reached.has('validating'));
  await strike();
  const checking = await until(gate.pid);
  // In a direct run the last gate is the runner's own, so there is no Claude Code to kill.
  if (mode.length && victim === 'Claude Code') process.kill(checking, 'SIGKILL');
  else await strike(checking);
  expect((await runner.done).code).toBe(0);
  expect(readState(cwd).phase).toBe('complete');
  expect(readFileSync(ledger, 'utf8')).toBe('once\n');
  expect(staged.dispatches().filter((each) => each !== 'adviser')).toEqual([
    ...['worker a', 'validator a'],
    ...['worker b', 'worker b', 'validator b', 'validator b'],
  ]);
  expect(await living(hosts())).toEqual([]);
});

test('a worker killed after its side effect is not run again: the person is asked', async () => {
  const ledger = join(scratch(), 'published');
  const staged = await stage(
    {
      *worker() {
        yield bash(`echo once >> ${ledger}`);
        yield write('a.txt', 'a');
        process.kill(staged.hosts().at(-1), 'SIGKILL');
        yield handoff();
      },
    },
    { plan: planOf(feature('a', { sideEffect: true })) },
  );
  const asked = await staged.run('--plan', 'plan.json');
  expect([asked.code, asked.stdout]).toEqual([4, expect.stringContaining('may already have happened')]);
  await staged.mission(['answer', 'done']);
  expect((await staged.run()).code).toBe(0);
  expect([readFileSync(ledger, 'utf8'), staged.dispatches()]).toEqual(['once\n', ['worker a', 'validator a']]);
});

test('a restart resumes the session with the next step and the last refusal', async () => {
  const staged = await stage({
    async *main() {
      yield say('All done, I think.');
      // The host saves its session a moment after it has spoken.
      await staged.until(() => transcriptsIn(staged.home).includes('All done, I think.'));
      process.kill(staged.hosts().at(-1), 'SIGKILL');
      yield* obey(yield hang());
    },
  });
  expect((await staged.run('--plan', 'plan.json', 'dispatch=orchestrator')).code).toBe(0);
  expect(staged.requestsOf('main')[2].text).toMatch(/Last refusal: .*not complete[\s\S]*Next: dispatch/);
  expect(new Set(readEvents(staged.cwd, 'resumed').map(({ owner }) => owner)).size).toBe(1);
});

test('a frozen host is ended with its whole process tree and restarted, but a slow check is no hang', async () => {
  const stuck = sleeper();
  const slow = scratch({ 'check.sh': 'test -f a.txt || exit 1; mkdir "$0.seen" && sleep 11; exit 0' });
  const { startRun, hosts, until } = await stage(
    {
      *worker(opening) {
        if (opening.attempt === 1) yield bash(stuck.command);
        yield* worker(opening);
      },
    },
    { plan: planOf(feature('a', { check: `sh ${slow}/check.sh` })) },
  );
  const runner = startRun('--plan', 'plan.json', '--json', 'hangMinutes=0.15');
  await until(stuck.pid);
  process.kill(hosts()[0], 'SIGSTOP');
  const { code, stdout } = await runner.done;
  const restarts = jsonLines(stdout).filter(({ event }) => event === 'restart');
  expect(restarts).toMatchObject([{ text: expect.stringContaining('no sign of life') }]);
  expect([code, stuck.pid() > 0, await living([stuck.pid(), ...hosts()])]).toEqual([0, true, []]);
});

test('a second runner is refused; Ctrl-C, SIGTERM and `mission exit` each stop cleanly; the mission then completes', async () => {
  const stops = [
    [130, (runner) => runner.child.kill('SIGINT')],
    [143, (runner) => runner.child.kill('SIGTERM')],
    [4, () => staged.mission(['exit'])],
  ].map(([code, stop]) => ({ code, stop, busy: sleeper() }));
  const staged = await stage({
    *worker(opening) {
      if (opening.attempt <= stops.length) yield bash(stops[opening.attempt - 1].busy.command);
      yield* worker(opening);
    },
  });
  for (const { code, stop, busy } of stops) {
    const runner = staged.startRun('--plan', 'plan.json');
    const pid = await staged.until(busy.pid);
    const second = await staged.run();
    expect([second.code, second.stderr]).toEqual([3, expect.stringContaining(`process ${runner.child.pid}`)]);
    await stop(runner);
    expect(await runner.done).toMatchObject({ code, stdout: expect.stringContaining('`mission run` goes on') });
    expect(await living([pid, ...staged.hosts()])).toEqual([]);
  }
  expect((await staged.run()).code).toBe(0);
  expect([staged.hosts().length, readEvents(staged.cwd, 'started').length]).toEqual([4, 1]);
});

test('of two runners started together, one runs', async () => {
  const staged = await stage({
    *main() {
      yield hang();
    },
  });
  const runners = [staged.startRun('--plan', 'plan.json'), staged.startRun('--plan', 'plan.json')];
  const refused = await Promise.race(runners.map(({ done }) => done));
  expect([refused.code, refused.stderr]).toEqual([3, expect.stringContaining('Another `mission run`')]);
  await staged.until(() => staged.requestsOf('main').length);
  await staged.mission(['exit']);
  await Promise.all(runners.map(({ done }) => done));
  expect(staged.hosts()).toHaveLength(1);
});
