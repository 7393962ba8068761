import { expect, test } from 'vitest';
import { missionWith, planOf } from '../mission/memory-mission.ts';

const PLAN = planOf({ features: [{ id: 'a', description: 'a', check: 'check a' }] });
const failing = (output: (run: number) => string) => {
  let runs = 0;
  return { run: () => ({ code: 1, output: output(++runs) }) };
};
const escalations = (w) => w.events().filter(({ type }) => type === 'escalated').length;

/** Each reply follows an edit, and comes from a new worker if the last one has ended. */
async function play(w, replies) {
  for (const fields of replies) {
    const lease = w.m.agents.leases[0] ?? (await w.dispatch('worker', ['a'])).lease;
    w.edit('src/a.js');
    await w.reply(lease, fields);
  }
}

test.for([
  ['after an edit that changes nothing', () => 'Error: 300 is not 600'],
  ['with a duration in the output', (run) => `Error: 300 is not 600, after ${run}.25s`],
])('the same failure %s is a loop', async ([, output]) => {
  const w = await missionWith(PLAN, {}, failing(output));
  await play(w, [{}, {}, {}, {}]);
  expect(w.step().offers).toEqual([{ role: 'adviser', job: 'debug', features: ['a'] }]);
});

test('failures that alternate with blocked are a loop', async () => {
  const w = await missionWith(
    PLAN,
    {},
    failing(() => 'Error: 300 is not 600'),
  );
  await play(w, [{}, { status: 'blocked' }, {}, { status: 'blocked' }]);
  expect(escalations(w)).toBe(1);
});

test('failures that differ each time are not', async () => {
  const w = await missionWith(
    PLAN,
    {},
    failing((run) => `Error: case ${run} is wrong`),
  );
  await play(w, [{}, {}, {}, {}, {}, {}]);
  expect(escalations(w)).toBe(0);
});

test('nor are validators’ findings on files that change, while the checks pass', async () => {
  const w = await missionWith(PLAN);
  for (const _ of [1, 2, 3, 4]) {
    await play(w, [{}]);
    await w.reply((await w.dispatch('validator', ['a'])).lease, { verdict: 'FAIL' });
  }
  expect(escalations(w)).toBe(0);
});
