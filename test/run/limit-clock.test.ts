import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lastErrorIn, limitIn } from '../../src/engine/host/api-error.ts';
import { wasScheduled } from '../../src/engine/host/notifications.ts';
import { budgetsOf } from '../../src/engine/mission/schedule/budgets.ts';
import { limitLifted } from '../../src/engine/mission/schedule/usage-limit.ts';
import { begin, evolve } from '../../src/engine/mission/state/evolve.ts';
import { hostLineIn } from '../../src/engine/run/stream.ts';
import { count, newTally } from '../../src/engine/run/tally.ts';
import { DEFAULT_SETTINGS } from '../../src/engine/settings/settings.ts';
import { limitText } from '../../src/views/usage-limit.ts';

const MINUTE = 60_000;
const minutesUsed = (m, at) => budgetsOf(m, at * MINUTE).find(({ key }) => key === 'maxDurationMinutes').used;

function limitedAtTen() {
  const m = begin({ id: 'm', task: 'x', tree: 't', settings: DEFAULT_SETTINGS, owner: 's', mode: 'supervised' }, 0);
  evolve(m, { type: 'limited', name: '5-hour', until: 250 * MINUTE }, 10 * MINUTE);
  return m;
}

test('the clock stands still from a limit until the mission next moves, however long after the reset', () => {
  const m = limitedAtTen();
  expect([minutesUsed(m, 100), minutesUsed(m, 900)]).toEqual([10, 10]);
  evolve(m, { type: 'spoke' }, 900 * MINUTE);
  expect([m.spending.limit, minutesUsed(m, 905)]).toEqual([undefined, 15]);
});

test('a limit that is lifted early gives no time for the rest of it', () => {
  const m = limitedAtTen();
  evolve(m, limitLifted(m)[0], 30 * MINUTE);
  expect([m.spending.limit, minutesUsed(m, 35)]).toEqual([undefined, 15]);
});

test('whatever an error’s details hold, they give no limit or one that can be shown', () => {
  const info = fc.record({
    status: fc.constant('rejected'),
    resetsAt: fc.oneof(fc.double(), fc.jsonValue()),
    rateLimitType: fc.jsonValue(),
  });
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), fc.record({ rate_limit_info: fc.oneof(info, fc.jsonValue()) })), (details) => {
      const limit = limitIn(details);
      expect(limit ? limitText(limit) : '').not.toMatch(/Invalid|undefined/);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('only a transcript’s last reply says whether it failed, and only a schedule’s own prompt is scheduled', () => {
  const failure = JSON.stringify({
    type: 'assistant',
    isApiErrorMessage: true,
    apiErrorParams: { rate_limit_info: { status: 'rejected', resetsAt: 5, rateLimitType: 'seven_day' } },
  });
  const calling = (name, prompt) =>
    JSON.stringify({ type: 'assistant', message: { content: [{ name, input: { prompt } }] } });
  const noise = fc.array(fc.oneof(fc.json(), fc.string(), fc.constantFrom('"assistant"', '{"prompt":', 'null')));
  fc.assert(
    fc.property(noise, fc.string(), (lines, prompt) => {
      expect(lastErrorIn([failure, ...lines])).toEqual({ limit: { name: 'weekly', until: 5000 } });
      expect(lastErrorIn([failure, calling('Agent', prompt), ...lines])).toBeUndefined();
      expect(wasScheduled([...lines, calling('ScheduleWakeup', prompt)], prompt)).toBe(true);
      expect(wasScheduled([...lines, calling('Agent', prompt), calling('CronCreate', `${prompt}.`)], prompt)).toBe(
        false,
      );
    }),
    { seed: 1 },
  );
});

test('the cost that is counted from the host’s rounded answers never passes what it reports in the end', () => {
  const answer = (usd) => ({
    type: 'control_response',
    response: { response: { text: `Estimated cost:   $${usd.toFixed(usd > 0.5 ? 2 : 4)}\nTotal duration: 1s` } },
  });
  const usd = fc.double({ min: 0, max: 3, noNaN: true });
  fc.assert(
    fc.property(usd, fc.array(usd), (earlier, costs) => {
      const tally = newTally();
      const hear = (line) => count(tally, hostLineIn(JSON.stringify(line))).spentUsd ?? 0;
      let [cost, counted] = [0, hear(answer(earlier))];
      for (const each of costs) {
        cost += each;
        counted += hear(answer(earlier + cost));
      }
      expect(counted).toBeGreaterThanOrEqual(cost - 0.021);
      counted += hear({ type: 'result', model_usage_since_last_result: { m: { costUSD: cost } } });
      expect(counted).toBeCloseTo(cost, 9);
    }),
    { seed: 1 },
  );
});
