import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { subscriptionEnv } from '../../src/scripted/subscription.ts';
import { noTotals } from '../../src/supervisor/run.ts';
import { waitOut } from '../../src/supervisor/waits.ts';
import { handoff, obey, readEvents, scratch, usageLimit, write, writeTree } from '../support/index.ts';
import { feature, jsonLines, planOf, RUN_MODES, stage } from './rig.ts';

const HOUR_MS = 3_600_000;
const soon = () => Date.now() + 4000;
const ACCOUNT = { env: subscriptionEnv };

const eventsIn = (stdout, name) => jsonLines(stdout).filter(({ event }) => event === name);
const hasSaid = (runner) => {
  let said = '';
  runner.child.stdout.on('data', (chunk) => {
    said += chunk;
  });
  return (text) => said.includes(text);
};

describe.for(RUN_MODES)('$name', ({ name, mode }) => {
  const PLAN = ['--plan', 'plan.json', '--json', 'maxRestarts=0', ...mode];

  test('a worker’s limit is waited out on no restart, step or round, and its work is kept', async () => {
    const staged = await stage(
      {
        *worker({ attempt }) {
          if (attempt === 1) {
            yield write('a.txt', 'a');
            yield usageLimit(soon());
          }
          expect(Date.now()).toBeGreaterThanOrEqual(readEvents(staged.cwd, 'limited')[0].until);
          yield handoff();
        },
      },
      ACCOUNT,
    );
    // A hard budget is spent once it is reached, so three allows the worker and the validator, and no more.
    const { stdout } = await staged.run(...PLAN, 'maxSteps=3', 'persistence=cautious', 'maxRounds=1');
    expect(jsonLines(stdout).at(-1)).toMatchObject({ code: 0, restarts: 0, retries: 0 });
    expect(eventsIn(stdout, 'limited')).toMatchObject([{ limit: '5-hour' }]);
    const { budgets } = JSON.parse((await staged.mission(['status', '--json'])).stdout);
    expect(budgets).toContainEqual(expect.objectContaining({ key: 'maxSteps', used: 2 }));
    expect(staged.dispatches()).toHaveLength(name === 'direct' ? 2 : 3);
  });

  test('a limit of four hours shows in the status, takes none of the time budget, and gives way to Ctrl-C and to exit', async () => {
    const until = Date.now() + 4 * HOUR_MS;
    const staged = await stage(
      {
        *worker() {
          yield usageLimit(until, 'seven_day_opus');
        },
      },
      ACCOUNT,
    );
    const time = new Date(Math.ceil(until / 1000) * 1000).toISOString().slice(11, 16);
    const named = `The weekly opus usage limit is reached, and resets on .*${time} UTC`;
    for (const [code, stop] of [
      [130, (runner) => runner.child.kill('SIGINT')],
      [4, () => staged.mission(['exit'])],
    ]) {
      const runner = staged.start(['run', ...PLAN, '--', '--permission-mode', 'acceptEdits'], { TZ: 'UTC' });
      const said = hasSaid(runner);
      await staged.until(() => said('"event":"limited"'));
      const status = (await staged.mission(['status'], { TZ: 'UTC' })).stdout;
      expect(status).toMatch(new RegExp(named));
      expect(status).toMatch(/maxDurationMinutes [0-3](\.\d)?\/120/);
      await stop(runner);
      const ended = await runner.done;
      expect([ended.code, eventsIn(ended.stdout, 'limited')[0].text]).toEqual([code, expect.stringMatching(named)]);
    }
    expect([staged.hosts().length, staged.requestsOf('worker').length]).toEqual([2, 2]);
  });
});

test('the orchestrator’s own limit is waited out, and a worker in its gate meanwhile finishes', async () => {
  const gate = scratch({ 'check.sh': 'test -f a.txt || exit 1; until test -f "$0.go"; do sleep 0.1; done' });
  let limitEnds = 0;
  const staged = await stage(
    {
      *main(opening) {
        const orders = obey(opening);
        yield orders.next().value;
        limitEnds = soon();
        let heard = yield usageLimit(limitEnds);
        while (Date.now() < limitEnds) heard = yield usageLimit(limitEnds);
        yield* obey(heard);
      },
    },
    { ...ACCOUNT, plan: planOf(feature('a', { check: `sh ${gate}/check.sh` })) },
  );
  const runner = staged.startRun('--plan', 'plan.json', '--json', 'maxRestarts=0', 'dispatch=orchestrator');
  await staged.until(() => limitEnds && readEvents(staged.cwd, 'limited').length);
  writeTree(gate, { 'check.sh.go': '' });
  expect(jsonLines((await runner.done).stdout).at(-1)).toMatchObject({ code: 0, restarts: 0 });
  expect(staged.dispatches()).toEqual(['worker a', 'validator a']);
});

test('an orchestrator that meets the limit in its first request goes on in the same session', async () => {
  const { run, cwd } = await stage(
    {
      *main() {
        yield* obey(yield usageLimit(soon()));
      },
    },
    ACCOUNT,
  );
  const { stdout } = await run('--plan', 'plan.json', '--json', 'maxRestarts=0');
  expect(eventsIn(stdout, 'limited')).toHaveLength(1);
  expect(jsonLines(stdout).at(-1)).toMatchObject({ code: 0, retries: 0 });
  expect(new Set(readEvents(cwd, 'resumed').map(({ owner }) => owner)).size).toBe(1);
});

test('a runner that was suspended past the reset goes on when it wakes', async () => {
  const staged = await stage(
    {
      *main() {
        yield* obey(yield usageLimit(Date.now() + 8000));
      },
    },
    ACCOUNT,
  );
  const runner = staged.startRun('--plan', 'plan.json', '--json', 'maxRestarts=0');
  const said = hasSaid(runner);
  await staged.until(() => said('"event":"limited"'));
  runner.child.kill('SIGSTOP');
  await staged.until(() => Date.now() > readEvents(staged.cwd, 'limited')[0].until);
  runner.child.kill('SIGCONT');
  expect(jsonLines((await runner.done).stdout).at(-1)).toMatchObject({ code: 0, restarts: 0 });
});

test('a limit whose reset time is past is an ordinary 429, and not a loop with no wait', async () => {
  const { run } = await stage(
    {
      *main() {
        yield* obey(yield usageLimit(Date.now() - HOUR_MS));
      },
    },
    ACCOUNT,
  );
  const { stdout } = await run('--plan', 'plan.json', '--json', 'maxRestarts=0');
  expect(jsonLines(stdout).at(-1)).toMatchObject({ code: 0, retries: 1, waitedMs: 0 });
});

test('a wait ends when the clock has passed the reset, though no timer ran meanwhile', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const waiter = { signal: new AbortController().signal, totals: noTotals(), tell: () => {} };
  const waiting = waitOut(waiter, { name: '5-hour', until: Date.now() + 4 * HOUR_MS });
  vi.setSystemTime(Date.now() + 9 * HOUR_MS);
  await waiting;
  expect(waiter.totals.waitedMs).toBe(9 * HOUR_MS);
});
