import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { afterFile, apiError, handoff, readEvents, readRecord, say, until, write } from '../support/index.ts';
import { jevServer } from '../support/jev-server.ts';
import { feature, jsonLines, living, PERMISSIONS, planOf, sleeper, stage, worker } from './rig.ts';

test('workers run side by side under the guards, and a sound feature costs only its agents’ requests', async () => {
  const ids = ['a', 'b', 'c'];
  const met = new Set();
  const { run, cwd, home, model, requestsOf, dispatches } = await stage(
    {
      async *worker(opening) {
        met.add(opening.features[0]);
        await until(() => met.size === ids.length);
        if (opening.features[0] === 'a') yield write('a.test.js', '');
        yield* worker(opening);
      },
    },
    { plan: planOf(...ids.map((id) => feature(id, { files: [`${id}.txt`] }))) },
  );
  const { code, stdout } = await run('--plan', 'plan.json', '--direct', '--json', 'worker=sonnet', 'effort.worker=low');
  expect(jsonLines(stdout).at(-1)).toMatchObject({ outcome: 'complete', requests: 9, restarts: 0 });
  expect([code, model.requests.length, requestsOf('main')]).toEqual([0, 9, []]);
  expect(dispatches()).toEqual(['worker a', 'worker b', 'worker c', 'validator a,b,c']);
  expect(requestsOf('worker').filter(({ failed }) => failed)).toMatchObject([
    { text: expect.stringContaining('[MISSION GUARD]') },
  ]);
  const { request } = requestsOf('worker')[0];
  expect([request.model, request.output_config.effort]).toEqual([expect.stringContaining('sonnet'), 'low']);
  expect(readRecord(cwd, 'summary.md')).toMatch(new RegExp(`1 attempt, .*40 tokens, \\$0\\.0\\d+, ${request.model}`));
  expect(readdirSync(join(home, '.mission/sessions'))).toEqual([]);
});

test('the adviser plans a task, its checks wait for consent, and the gate sends a false handoff back', async () => {
  const { run, mission, requestsOf, dispatches } = await stage({
    *adviser() {
      yield say('PLAN: {"features":[{"id":"a"}]}');
      yield say(`PLAN: ${JSON.stringify({ features: [feature('a')] })}`);
    },
    *worker(opening) {
      yield handoff();
      yield* worker(opening);
    },
  });
  const asked = await run('Write a', '--direct');
  expect([asked.code, asked.stdout]).toEqual([4, expect.stringContaining('test -f a.txt')]);
  expect(requestsOf('adviser')[1].text).toContain('description');
  await mission(['answer', 'yes']);
  const { code, stdout } = await run();
  expect([code, stdout]).toEqual([0, expect.stringContaining('↩ worker on a')]);
  expect([dispatches(), requestsOf('main')]).toEqual([['adviser', 'worker a', 'validator a'], []]);
});

test('an agent that meets a 529 keeps its lease and its conversation', async () => {
  const { run, dispatches, requestsOf } = await stage(
    {
      *worker() {
        yield write('a.txt', 'a');
        yield apiError(529);
        yield handoff();
      },
    },
    { plan: planOf(feature('a', { sideEffect: true })) },
  );
  const { stdout } = await run('--plan', 'plan.json', '--direct', '--json', 'maxRestarts=0');
  expect(jsonLines(stdout).at(-1)).toMatchObject({ code: 0, retries: 1 });
  expect(dispatches()).toEqual(['worker a', 'validator a']);
  expect(JSON.stringify(requestsOf('worker')[2].request.messages)).toContain('[MISSION BRIEF]');
});

test('Jev’s objection at the last gate reaches one more validator, and leaves no trace once Jev drops it', async () => {
  const staged = await stage();
  const isLastGate = () => readEvents(staged.cwd, 'completed').length && !staged.dispatches()[2];
  const jev = await jevServer(() => ({ answers: isLastGate() ? { off_goal: 0.95 } : {} }));
  afterFile(jev.close);
  const args = ['run', '--plan', 'plan.json', '--direct', ...PERMISSIONS];
  const { code } = await staged.mission(args, { JEV_API_KEY: 'scripted-jev-key', TYPESAFE_BASE_URL: jev.url });
  expect([code, staged.dispatches()]).toEqual([0, ['worker a', 'validator a', 'validator a']]);
  expect(staged.requestsOf('validator')[2].text).toMatch(/Look into: At the last gate: .*Jev/);
  expect(readRecord(staged.cwd, 'summary.md')).not.toContain('Jev finds');
});

test('spent Jev calls exit 2 before the next agent', async () => {
  const { mission, dispatches } = await stage();
  const jev = await jevServer();
  afterFile(jev.close);
  const args = ['run', '--plan', 'plan.json', '--direct', 'maxJevCalls=1', ...PERMISSIONS];
  const { code, stdout } = await mission(args, { JEV_API_KEY: 'scripted-jev-key', TYPESAFE_BASE_URL: jev.url });
  expect([code, stdout]).toEqual([2, expect.stringContaining('spent: maxJevCalls 1/1')]);
  expect([jev.requests.length, dispatches()]).toEqual([1, ['worker a']]);
});

test('Ctrl-C ends a check that the runner itself runs, and records no failure', async () => {
  const slow = sleeper();
  const staged = await stage({}, { plan: planOf(feature('a', { check: slow.command })) });
  const runner = staged.startRun('--plan', 'plan.json', '--direct');
  const pid = await staged.until(slow.pid);
  runner.child.kill('SIGINT');
  expect([(await runner.done).code, await living([pid]), readEvents(staged.cwd, 'checked')]).toEqual([130, [], []]);
});
