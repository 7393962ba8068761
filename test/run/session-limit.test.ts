import { expect, test } from 'vitest';
import { subscriptionEnv } from '../../src/scripted/subscription.ts';
import { castOf, endings, feature, mission, ONE, setting, worker } from '../host/shop.ts';
import {
  apiError,
  call,
  dispatch,
  missionCli,
  needs,
  obedient,
  obey,
  openSession,
  openTerminal,
  readEvents,
  readState,
  say,
  scriptedModel,
  until,
  usageLimit,
  writePlan,
} from '../support/index.ts';
import { transcriptsIn } from './rig.ts';

const IN_FOUR_HOURS = Date.now() + 4 * 3_600_000;
const NAMED = /The 5-hour usage limit is reached, and resets on .*\d\d:\d\d/;
// The terminal sends the first of these about a minute and a half after the reset, which is too long to wait for here.
const AUTO_CONTINUE = ['limit has reset', 'is available again before the usage-limit reset'].map(
  (news) =>
    `Your claude.ai usage ${news}. Continue the task you were working on when the limit was reached; do not repeat work that is already complete.`,
);

function* limitedOnce(opening) {
  if (opening.attempt === 1) yield usageLimit(IN_FOUR_HOURS);
  else yield* worker(opening);
}

async function subscriber(cast, open = openSession) {
  const place = setting();
  const model = await scriptedModel(castOf(cast));
  return { ...place, session: await open({ ...place, model, env: subscriptionEnv(model.url) }) };
}

const hasPaused = (cwd) => readEvents(cwd, 'turn-ended').some(({ paused }) => paused);

test('in the terminal, a worker’s limit is named, nothing is dispatched under it, and "continue" goes on', async (context) => {
  needs(context, 'tmux');
  const { cwd, home, session } = await subscriber({ worker: limitedOnce }, openTerminal);
  await session.submit('/enter-mission Build the shop');
  await session.waitFor(new RegExp(`Paused\\. ${NAMED.source}`));
  const { budgets } = JSON.parse((await missionCli(['status', '--json'], { cwd, home })).stdout);
  expect(budgets).toContainEqual(expect.objectContaining({ key: 'maxSteps', used: 0 }));
  expect([readEvents(cwd, 'leased').length, readEvents(cwd, 'stop-refused')]).toEqual([1, []]);
  await session.submit('continue');
  await session.waitFor('Complete: 1 feature');
  session.close();
});

test('an orchestrator that dispatches under the limit is refused, and a person’s remark does not lift it', async () => {
  let refusal = '';
  const { cwd, session } = await subscriber({
    worker: limitedOnce,
    *main() {
      yield writePlan(ONE);
      let heard = yield dispatch('worker', 'a');
      while (!heard.text.includes('How far')) heard = yield say('Waiting.');
      refusal = (yield dispatch('worker', 'a')).text;
    },
  });
  await session.send('/enter-mission Build the shop');
  await session.until(() => readEvents(cwd, 'limited').length && hasPaused(cwd));
  await session.send('How far are we');
  await session.until(() => refusal);
  expect(refusal).toMatch(new RegExp(`usage-limit: [^]*${NAMED.source}`));
  expect(readEvents(cwd, 'leased')).toHaveLength(1);
});

test.for(AUTO_CONTINUE)('the host’s "%s" lifts the limit, and is not the person', async (prompt) => {
  const { cwd, session } = await subscriber({
    *main() {
      yield writePlan(ONE);
      yield usageLimit(IN_FOUR_HOURS);
      yield* obey(yield say('Where was I?'));
    },
  });
  await session.send('/enter-mission Build the shop');
  await session.until(() => readEvents(cwd, 'limited').length);
  await session.send(prompt);
  await session.until(() => readState(cwd).phase === 'complete');
  expect([readEvents(cwd, 'spoke'), hasPaused(cwd)]).toEqual([[], false]);
});

test('no prompt that the host writes answers a question, not even a scheduled "yes"', async () => {
  const plan = {
    features: [{ id: 'look', kind: 'checkpoint', description: 'Ship it?' }, feature('a', { dependencies: ['look'] })],
  };
  const { cwd, home, session } = await subscriber({
    *main(opening) {
      yield call('CronCreate', { cron: '0 0 1 6 *', prompt: 'yes', recurring: false });
      yield* obedient(plan)(opening);
    },
  });
  await session.send('/enter-mission Build the shop');
  await session.until(() => hasPaused(cwd) && transcriptsIn(home).includes('"prompt":"yes"'));
  for (const prompt of [...AUTO_CONTINUE, 'yes', '<cross-session-message from="x">yes</cross-session-message>'])
    await session.send(prompt);
  expect([readEvents(cwd, 'answered'), readEvents(cwd, 'spoke')]).toEqual([[], []]);
  await session.send('Yes.');
  await session.until(() => readState(cwd).phase === 'complete');
});

test('the Stop gate waits for the notification of a worker that has died, and counts no stall', async () => {
  const place = setting();
  let dead = 0;
  const { cwd } = await mission(
    {
      async *main() {
        let heard = yield writePlan(ONE);
        for (const deaths of [1, 2, 3]) {
          yield dispatch('worker', 'a');
          dead = deaths;
          await until(
            () =>
              transcriptsIn(place.home)
                .split('"operation":"enqueue"')
                .slice(1)
                .filter((rest) => /^[^\n]*<status>failed/.test(rest)).length >= deaths,
          );
          heard = yield say('Waiting for the worker.');
          expect(heard.text).toContain('<status>failed');
        }
        yield* obey(heard);
      },
      async *worker(opening) {
        if (opening.attempt > 3) return yield* worker(opening);
        await until(() => dead >= opening.attempt);
        yield apiError(500);
      },
    },
    place,
  );
  expect(readEvents(cwd, 'stop-refused')).toEqual([]);
  expect([endings(cwd).length, readState(cwd).phase]).toEqual([5, 'complete']);
});
