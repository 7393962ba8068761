import fc from 'fast-check';
import { expect, test } from 'vitest';
import { update } from '../../src/app/mission/transact.ts';
import { choiceIn, choicesOf } from '../../src/engine/mission/conversation/choices.ts';
import { hear } from '../../src/engine/mission/conversation/hear.ts';
import { budgetsOf } from '../../src/engine/mission/schedule/budgets.ts';
import { missionWith, planOf } from './memory-mission.ts';

const NOT_A_YES = [
  ...['needs changes', 'Undo that', 'I do not approve', '不要', 'pas encore', '👎', 'No', 'not yet', 'Don’t'],
  ...['wait a bit', 'What ships?', ' ', 'Please do not deploy', 'ok wait', 'That looks wrong', 'hmm no', 'please'],
  ...['I need to check first', 'Yes, but not today', 'yes?', 'yesterday', 'yes aber nicht heute', 'go away', 'no: yes'],
  ...[
    'Nothing to add',
    'continue later',
    'yes\nno',
    'No, don’t spend more',
    'abort',
    'please stop',
    'how much so far?',
  ],
];
const A_YES = [
  'yes',
  'Yes.',
  'YES!',
  '"yes"',
  'ｙｅｓ',
  'y',
  'ok',
  'yes please',
  'Yes, go ahead',
  'Yes: Postgres, not SQLite',
];
const KINDS = ['checkpoint', 'budget', 'no-progress', 'critical', 'not-mine', 'loop', 'stuck', 'consent', 'branch'];

test.each(KINDS)('only a yes closes a question of kind %s', (kind) => {
  const question = { kind, text: 'Go on?' };
  expect(NOT_A_YES.filter((words) => choiceIn(question, words))).toEqual([]);
  expect(A_YES.filter((words) => choiceIn(question, words) !== 'yes')).toEqual([]);
});

test('"continue" goes on at a budget, and approves no command', () => {
  expect(choiceIn({ kind: 'budget' }, 'continue')).toBe('yes');
  expect(choiceIn({ kind: 'consent', options: ['yes', 'no'] }, 'continue')).toBeUndefined();
});

test.each([
  ['again', 'again'],
  ['Done, thanks.', 'done'],
  ['again: with the staging key', 'again'],
  ['skip ship', 'skip'],
  ['again would charge them twice', undefined],
  ['Done nothing yet', undefined],
  ['Skip the cache and try again', undefined],
  ['yes', undefined],
])('at a side effect, %j chooses %s', (words, choice) =>
  expect(choiceIn({ kind: 'side-effect', feature: 'ship', options: ['done', 'again', 'skip'] }, words)).toBe(choice),
);

test('every label of a decision can be chosen, and a yes with any other word beside it is no yes', () => {
  const labels = fc.uniqueArray(fc.stringMatching(/^\S(?:.{0,8}\S)?$/), { minLength: 1, maxLength: 4 });
  const word = fc.stringMatching(/^[\p{Script=Han}\p{Script=Cyrillic}qxz]{1,8}$/u);
  fc.assert(
    fc.property(labels, word, fc.constantFrom(' ', ', ', '. ', '\n'), (options, other, gap) => {
      const question = { kind: 'decision', options };
      for (const label of choicesOf(question)) expect(choiceIn(question, label)).toBe(label);
      for (const words of [`yes${gap}${other}`, `${other}${gap}yes`])
        expect(choiceIn({ kind: 'checkpoint' }, words)).toBeUndefined();
    }),
    { seed: 11, numRuns: 300 },
  );
});

test('a yes typed before the question was shown passes nothing', async () => {
  const w = await missionWith(planOf({ features: [{ id: 'go', kind: 'checkpoint', description: 'Ship it?' }] }));
  expect(hear(w.m, 'yes', 'conversation').answered).toBeUndefined();
  expect(hear(w.m, 'yes', 'command').answered).toBeDefined();
  await w.stop();
  expect(hear(w.m, 'yes', 'conversation').answered).toBeDefined();
});

test.each([
  ['What do you mean?', false],
  ['什么意思？', false],
  ['No', true],
  ['Wait 30 seconds between retries', true],
  ['Use Postgres. Can you add an index?', true],
])('%j answers the orchestrator’s question: %s', async (words, closes) => {
  const w = await missionWith(planOf({ features: [{ id: 'a', description: 'a' }] }));
  await w.stop('NEEDS HUMAN: Which?');
  expect(hear(w.m, words, 'conversation').answered !== undefined).toBe(closes);
});

test('an answer to the orchestrator’s question renews no budget, and the wait for it spends none', async () => {
  const w = await missionWith(planOf({ features: [{ id: 'a', description: 'a' }] }));
  await w.kill((await w.dispatch('worker', ['a'])).lease);
  w.world.now += 60_000;
  await w.stop('NEEDS HUMAN: Which colour?');
  w.world.now += 8 * 3_600_000;
  await w.say('Blue');
  const used = Object.fromEntries(budgetsOf(w.m, w.world.now).map(({ key, used }) => [key, Math.round(used)]));
  expect(used).toMatchObject({ maxDurationMinutes: 1, maxSteps: 1 });
});

test.each([
  ['failed', { status: 'blocked' }],
  ['implemented', {}],
])('a feature that is %s and replanned as another kind starts afresh', async (status, reply) => {
  const routes = { uncertain: { to: [] }, other: { to: [] } };
  for (const [spec, expected] of [
    [{ kind: 'decision', question: 'Which?', routes }, 'decide'],
    [{ kind: 'checkpoint' }, 'ask'],
  ]) {
    const w = await missionWith(planOf({ features: [{ id: 'a', description: 'a' }] }));
    await w.reply((await w.dispatch('worker', ['a'])).lease, reply);
    expect(w.statuses().a).toBe(status);
    await update(w.ports, () => [
      { type: 'planned', plan: planOf({ features: [{ id: 'a', description: 'a', ...spec }] }) },
    ]);
    expect([w.statuses().a, w.step().kind]).toEqual(['pending', expected]);
  }
});
