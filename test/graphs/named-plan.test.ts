import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  delegate,
  dispatch,
  handoff,
  missionCli,
  obey,
  read,
  readEvents,
  readFeatures,
  readRecord,
  readState,
  readStatuses,
  sampleProject,
  scratch,
  writePlan,
} from '../support/index.ts';
import { asked, briefs, ENTER, given, grants, maker, play, projectWith, sessionOn, step } from './stage.ts';

test('a named plan records its version, applies its settings, approves its checks, and gains only fixes', async () => {
  const cwd = projectWith({
    version: '2.1',
    settings: { models: { worker: 'haiku' } },
    features: [step('a'), step('b', { dependencies: ['a'] })],
  });
  const revised = (change) => writePlan({ ...readFeatures(cwd), features: change(readFeatures(cwd).features) });
  const fix = { id: 'fix', description: 'Clear the way for a', parent: 'a' };
  const refusals = [];
  await play(cwd, {
    *main() {
      yield read('.mission/features.json');
      refusals.push(yield revised(([a]) => [a]));
      refusals.push(yield revised(([a, b]) => [{ ...a, check: 'test -d .' }, b]));
      refusals.push(yield revised((all) => [...all, fix]));
      yield* delegate(dispatch('worker', 'a'));
      yield read('.mission/features.json');
      yield* obey(yield revised((all) => [...all, fix]));
    },
    *worker(opening) {
      if (opening.features[0] === 'a' && opening.attempt === 1) yield handoff({ status: 'blocked' });
      else yield* maker(opening);
    },
  });
  expect(refusals.map(({ failed, text }) => failed && text)).toEqual([
    expect.stringContaining('put "b" back'),
    expect.stringContaining('put check of "a" back'),
    expect.stringContaining('a dynamic or failed feature'),
  ]);
  expect(given(cwd)).toEqual(['a', 'fix', 'a', 'b']);
  expect(readState(cwd)).toMatchObject({ phase: 'complete', plan: { file: 'plan.json', version: '2.1' } });
  expect(new Set(grants(cwd).map(({ role, model }) => `${role} ${model}`))).toEqual(
    new Set(['worker haiku', 'validator opus']),
  );
  expect(asked(cwd)).toEqual([]);
  expect(readRecord(cwd, 'summary.md')).toContain('version 2.1');
});

test('a dynamic feature takes sub-features, and waits for them', async () => {
  const cwd = projectWith({ features: [step('whole', { dynamic: true })] });
  const run = await play(cwd, {
    *main() {
      yield read('.mission/features.json');
      const plan = readFeatures(cwd);
      const part = { id: 'part', description: 'Make part.txt', parent: 'whole' };
      yield* obey(yield writePlan({ ...plan, features: [...plan.features, part] }));
    },
  });
  expect(run.requestsOf('main')[0].text).toContain('sub-features to the plan with "parent": "whole"');
  expect(given(cwd)).toEqual(['part', 'whole']);
  expect(readState(cwd).phase).toBe('complete');
});

test('an included plan runs as a group, and its checks hold back what follows it', async () => {
  const inner = {
    checks: ['test -f docs/two.txt'],
    features: [
      { id: 'one', description: 'One' },
      { id: 'two', description: 'Two', dependencies: ['one'] },
    ],
  };
  const cwd = projectWith(
    { features: [{ id: 'docs', include: 'plans/docs.json' }, step('after', { dependencies: ['docs'] })] },
    { 'plans/docs.json': `\ufeff// Shared\r\n${JSON.stringify(inner)}` },
  );
  let midway = {};
  await play(cwd, {
    *worker(opening) {
      if (opening.features[0] === 'docs/two') midway = readStatuses(cwd);
      yield* maker(opening);
    },
  });
  expect(midway).toEqual({ docs: 'pending', 'docs/one': 'completed', 'docs/two': 'in-progress', after: 'pending' });
  expect(given(cwd)).toEqual(['docs/one', 'docs/two', 'after']);
  const order = readEvents(cwd).flatMap(({ type, results, feature }) =>
    type === 'checked'
      ? results.map(({ command, outcome }) => `${command} ${outcome}`)
      : type === 'completed'
        ? feature
        : [],
  );
  expect(order.slice(0, order.indexOf('docs'))).toContain('test -f docs/two.txt pass');
  expect(readState(cwd).phase).toBe('complete');
});

test('maxSteps stops the dispatches until the person goes on', async () => {
  const cwd = projectWith({ settings: { maxSteps: 2 }, features: [step('a'), step('b')] });
  const session = await sessionOn(cwd);
  await session.say(ENTER);
  expect(asked(cwd)).toMatchObject([{ kind: 'budget', text: expect.stringContaining('maxSteps 2/2') }]);
  expect(readStatuses(cwd)).toEqual({ a: 'completed', b: 'pending' });
  await session.say('continue');
  expect(readState(cwd).phase).toBe('complete');
});

test('a Jevflow flow runs in its order, and the person is told which keys were not applied', async () => {
  const phase = (id, more) => ({ id, name: `Make ${id}`, done_when: `${id}.txt exists`, check: null, ...more });
  const flow = {
    schema_version: 1,
    flow_version: '7',
    goal: 'Follow the flow',
    limits: { max_total_minutes: 90, confidence: { auto: 0.8 } },
    phases: [phase('build'), phase('verify', { check: 'test -f verify.txt', on_fail: 'debug' }), phase('debug')],
  };
  const cwd = sampleProject({ 'flow.json': JSON.stringify(flow) });
  const run = await play(cwd, {}, { prompt: '/enter-mission --plan flow.json' });
  expect(run.systemMessages.join('\n')).toContain('limits.confidence');
  expect(briefs(run, 'worker', 'build')[0]).toContain('Done when: build.txt exists');
  expect(given(cwd)).toEqual(['build', 'verify']);
  expect(readState(cwd)).toMatchObject({ phase: 'complete', task: 'Follow the flow', plan: { version: '7' } });
  expect(readEvents(cwd, 'started')[0].settings.maxDurationMinutes).toBe(90);
});

test('the Python plugin’s .mission/ is archived, and its features are offered as the plan', async () => {
  const old = JSON.stringify({
    features: [{ id: 'login', description: 'Add the login page', status: 'pending', dependencies: [], handoff: null }],
  });
  const cwd = sampleProject({
    '.mission/state.json': JSON.stringify({ active: true, phase: 'worker', task: 'Old task', round: 2 }),
    '.mission/features.json': old,
  });
  const main = function* ({ text }) {
    yield* obey(yield writePlan(JSON.parse(text.match(/An earlier tool left this plan.*\n(.*)/)[1])));
  };
  await play(cwd, { main }, { prompt: '/enter-mission Finish the login' });
  const [archived] = readdirSync(join(cwd, '.mission/archive'));
  expect(readRecord(cwd, `archive/${archived}/features.json`)).toBe(old);
  expect(readStatuses(cwd)).toEqual({ login: 'completed' });
  expect(readState(cwd).phase).toBe('complete');
});

test('a faulty plan is refused with its place and mend, by `mission plan` and before any model is asked', async () => {
  const features = [step('cart'), step('pay', { dependencies: ['crat'] })];
  const cwd = sampleProject({ 'plan.json': JSON.stringify({ goal: 'Shop', features }, null, 2) });
  const checked = await missionCli(['plan', 'plan.json'], { cwd });
  expect(checked).toMatchObject({ code: 3, stdout: '', stderr: expect.stringMatching(/line 1\d.*"crat".*"cart"/s) });
  const run = await play(cwd);
  expect(run.requests).toEqual([]);
  expect(JSON.stringify(run.events)).toContain('crat');
  expect(readdirSync(cwd)).not.toContain('.mission');
});

test('`mission plan` draws a sound plan as text or Mermaid, and exits 3 without one', async () => {
  const cwd = scratch({ 'plan.json': JSON.stringify({ features: [step('a'), step('b', { dependencies: ['a'] })] }) });
  const plan = (...args) => missionCli(['plan', ...args], { cwd });
  expect(await plan('plan.json')).toMatchObject({ code: 0, stdout: expect.stringMatching(/Stage 2\n {2}○ b/) });
  expect(await plan('plan.json', '--mermaid')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^flowchart TD.*f0 --> f1/s),
  });
  expect(await plan('absent.json')).toMatchObject({ code: 3, stderr: expect.stringContaining('absent.json') });
  expect((await plan()).code).toBe(3);
});
