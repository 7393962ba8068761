import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { bash, handoff, hang, readEvents, scratch, write } from '../support/index.ts';
import { feature, jsonLines, living, planOf, RUN_MODES, sleeper, stage, worker } from './rig.ts';

const SHORT_TIMERS = { CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS: '1000', CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS: '2000' };
const SIX_SECONDS = 'hangMinutes=0.1';

const costIn = (cwd) => readEvents(cwd, 'used').reduce((sum, { usage }) => sum + (usage.costUsd ?? 0), 0);

describe.for(RUN_MODES)('$name', ({ mode }) => {
  const PLAN = ['--plan', 'plan.json', '--json', ...mode];

  test('a worker and its gate both outlast the host’s timers', async () => {
    const gate = scratch({ 'check.sh': 'test -f a.txt || exit 1; mkdir "$0.seen" && sleep 5; exit 0' });
    const { run, dispatches } = await stage(
      {
        *worker(opening) {
          yield bash('sleep 3');
          yield* worker(opening);
        },
      },
      { plan: planOf(feature('a', { check: `sh ${gate}/check.sh` })), env: SHORT_TIMERS },
    );
    const { code } = await run(...PLAN, 'maxRestarts=0');
    expect([code, dispatches()]).toEqual([0, ['worker a', 'validator a']]);
  });

  test('one long reply and one long command are no hang', async () => {
    const { run, dispatches } = await stage({
      *worker() {
        yield { ...write('a.txt', 'a'), streamMs: 10_000 };
        yield bash('sleep 12; true');
        yield handoff();
      },
    });
    const { stdout } = await run(...PLAN, SIX_SECONDS, 'maxRestarts=0');
    expect(jsonLines(stdout).at(-1)).toMatchObject({ code: 0, retries: 0 });
    expect(dispatches()).toEqual(['worker a', 'validator a']);
  });

  test('an agent’s request that is never answered is ended and restarted', async () => {
    const { run, dispatches } = await stage({
      *worker(opening) {
        if (opening.attempt === 1) yield hang();
        yield* worker(opening);
      },
    });
    const { stdout } = await run(...PLAN, SIX_SECONDS);
    expect(jsonLines(stdout).at(-1)).toMatchObject({ code: 0, restarts: 1 });
    expect(dispatches()).toEqual(['worker a', 'worker a', 'validator a']);
  });

  test('a host that freezes in the middle of an agent’s reply is ended, and what it had spent is counted', async () => {
    const staged = await stage({
      *worker(opening) {
        if (opening.attempt > 1) return yield* worker(opening);
        yield { ...bash('true'), inputTokens: 100_000 };
        yield { ...handoff(), streamMs: 120_000 };
      },
    });
    const runner = staged.startRun(...PLAN, SIX_SECONDS);
    await staged.until(() => staged.requestsOf('worker').length > 1 && costIn(staged.cwd) > 0.3);
    process.kill(staged.hosts()[0], 'SIGSTOP');
    const end = jsonLines((await runner.done).stdout).at(-1);
    expect(end).toMatchObject({ code: 0, restarts: 1, costUsd: expect.closeTo(0.4, 1) });
    expect([costIn(staged.cwd), await living(staged.hosts())]).toEqual([expect.closeTo(end.costUsd, 6), []]);
  });

  test('a command that detaches itself at once still ends with the run', async () => {
    const daemon = sleeper();
    const detach = `require('node:child_process').spawn(process.argv[2], { shell: true, detached: true, stdio: 'ignore' }).unref()`;
    const script = join(scratch({ 'detach.cjs': detach }), 'detach.cjs');
    const staged = await stage({
      async *worker(opening) {
        yield bash(`node ${script} 'exec ${daemon.command}'`);
        await staged.until(daemon.pid);
        yield* worker(opening);
      },
    });
    expect((await staged.run(...PLAN)).code).toBe(0);
    expect(await living([daemon.pid()])).toEqual([]);
  });
});
