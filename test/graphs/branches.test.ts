import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  afterFile,
  bash,
  dispatch,
  homeWith,
  missionCli,
  obey,
  ROOT,
  read,
  readEvents,
  readFeatures,
  readRecord,
  readState,
  readStatuses,
  writePlan,
} from '../support/index.ts';
import { jevServer } from '../support/jev-server.ts';
import { asked, briefs, ENTER, given, play, projectWith, sessionOn, step } from './stage.ts';

const routes = { left: { when: 'It leans left', to: 'l' }, right: { when: 'It leans right', to: 'r' } };
const decision = (more) => ({
  id: 'pick',
  kind: 'decision',
  question: 'Which way?',
  routes,
  minConfidence: 0.7,
  ...more,
});

async function jevChoosing(choice, confidence) {
  const jev = await jevServer(() => ({ answers: { route: { choice, confidence } } }));
  afterFile(jev.close);
  return { jev, options: { home: homeWith({ jev: { baseUrl: jev.url } }), env: { JEV_API_KEY: 'scripted-jev-key' } } };
}

test('Jev picks a route from what came before; the other branch is skipped, and the join still runs', async () => {
  const { jev, options } = await jevChoosing('right', 0.9);
  const cwd = projectWith({
    features: [
      step('look'),
      decision({ dependencies: ['look'] }),
      step('l'),
      step('l2', { dependencies: ['l'] }),
      step('r'),
      step('join', { dependencies: ['l2', 'r'] }),
    ],
  });
  await play(cwd, {}, options);
  const request = jev.requests.find(({ questions }) => questions.route);
  expect(request.questions.route.criteria).toMatchObject({ left: 'It leans left', right: 'It leans right' });
  expect(JSON.stringify(request.state)).toContain('Made look.');
  expect(given(cwd)).toEqual(['look', 'r', 'join']);
  expect(readStatuses(cwd)).toMatchObject({ pick: 'completed', l: 'skipped', l2: 'skipped' });
  expect(readState(cwd).phase).toBe('complete');
});

test.for([
  ['low confidence', () => jevChoosing('left', 0.6)],
  ['an unclear answer', () => jevChoosing('unclear', 0.95)],
  ['no Jev', () => ({})],
])('%s takes the uncertain route', async ([, setUp]) => {
  const { options } = await setUp();
  const cwd = projectWith({
    features: [decision({ routes: { ...routes, uncertain: { to: 'u' } } }), step('l'), step('r'), step('u')],
  });
  await play(cwd, {}, options);
  expect(given(cwd)).toEqual(['u']);
  expect(readState(cwd).phase).toBe('complete');
});

test('with no uncertain route the person decides, and only a route’s label answers', async () => {
  const { options } = await jevChoosing('right', 0.5);
  const cwd = projectWith({ features: [decision(), step('l'), step('r')] });
  const session = await sessionOn(cwd, {}, options);
  await session.say(ENTER);
  expect(readRecord(cwd, 'NEEDS_HUMAN.md')).toMatch(/Which way\?.*left: It leans left/s);
  await session.say('continue');
  expect(given(cwd)).toEqual([]);
  await session.say('Left, please');
  expect(readStatuses(cwd)).toEqual({ pick: 'completed', l: 'completed', r: 'skipped' });
  expect(readState(cwd).phase).toBe('complete');
});

test('a feature that two decisions route to runs when either picks it', async () => {
  const cwd = projectWith({
    features: [
      decision({ id: 'first', routes: { left: routes.left, uncertain: { to: [] } } }),
      decision({ id: 'second', routes: { right: routes.right, uncertain: { to: 'l' } } }),
      step('l'),
      step('r'),
    ],
  });
  await play(cwd);
  expect(given(cwd)).toEqual(['l']);
  expect(readState(cwd).phase).toBe('complete');
});

const CHECKPOINT = {
  features: [{ id: 'ok', kind: 'checkpoint', question: 'Which colour?' }, step('paint', { dependencies: ['ok'] })],
};

test('a checkpoint is answered in the conversation, not by "no" or a question, and the next brief has the answer', async () => {
  const cwd = projectWith(CHECKPOINT);
  const session = await sessionOn(cwd);
  await session.say(ENTER);
  expect(asked(cwd)).toMatchObject([{ kind: 'checkpoint' }]);
  await session.say('What are the choices?');
  await session.say('No, not yet');
  expect(given(cwd)).toEqual([]);
  await session.say('Yes: Teal, with white trim');
  expect(briefs(session.model, 'worker', 'paint')[0]).toMatch(/Which colour\?.*Teal, with white trim/);
  expect(readState(cwd).phase).toBe('complete');
});

test('no model can answer a checkpoint, and `mission answer` can', async () => {
  const cwd = projectWith(CHECKPOINT, { 'answer.sh': `node "${join(ROOT, 'dist/mission.cjs')}" answer red\n` });
  const tries = [];
  const { home } = await play(cwd, {
    *main() {
      tries.push(yield dispatch('worker', 'ok'));
      tries.push(yield dispatch('worker', 'paint'));
      tries.push(yield bash('mission answer red'));
      tries.push(yield bash('sh answer.sh'));
      yield read('.mission/features.json');
      const plan = readFeatures(cwd);
      yield* obey(
        yield writePlan({ ...plan, features: plan.features.map((each) => ({ ...each, status: 'completed' })) }),
      );
    },
  });
  expect(tries.map(({ failed, text }) => failed && text)).toEqual([
    expect.stringContaining('[MISSION GUARD]'),
    expect.stringContaining('[MISSION GUARD]'),
    expect.stringContaining('[MISSION GUARD]'),
    expect.stringContaining('Only the person may answer'),
  ]);
  expect(readEvents(cwd, 'answered')).toEqual([]);
  expect(readStatuses(cwd)).toEqual({ ok: 'pending', paint: 'pending' });

  expect((await missionCli(['answer', '--yes', 'Deep', 'blue'], { cwd, home })).code).toBe(0);
  const resumed = await play(cwd, {}, { home, prompt: '/enter-mission' });
  expect(briefs(resumed, 'worker', 'paint')[0]).toContain('answered: yes: Deep blue');
  expect(readState(cwd).phase).toBe('complete');
});
