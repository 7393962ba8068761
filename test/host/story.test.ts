import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CAST, PLAN, stageStory } from '../../src/scripted/story.ts';
import {
  git,
  obedient,
  openSession,
  readFeatures,
  readRecord,
  readState,
  runClaude,
  scratch,
} from '../support/index.ts';
import { castOf, ONE, setting } from './shop.ts';

test('three dependent features, a FAIL, its fix and a hollow test reach complete, with the records kept', async () => {
  const stage = stageStory(scratch());
  const { cwd } = stage;
  const run = await runClaude({ ...stage, cast: { ...CAST, main: obedient(PLAN) } });

  const state = readState(cwd);
  expect(state).toMatchObject({ active: false, phase: 'complete', round: 4, persistence: 'relentless' });
  expect(Date.parse(state.completedAt)).toBeGreaterThan(Date.parse(state.startedAt));
  expect(state.issuesTrend.map(({ high }) => high)).toEqual([0, 1, 0, 0]);
  const phases = state.phaseHistory.map(({ phase }) => phase).join(' ');
  expect(phases).toBe(`${'orchestrator worker orchestrator validator '.repeat(4)}orchestrator complete`);
  for (const { id, status, assignee, handoff } of readFeatures(cwd).features)
    expect({ status, assignee, handoff }).toMatchObject({
      status: 'completed',
      assignee: expect.any(String),
      handoff: { filesChanged: [`src/${id}.js`] },
    });
  expect(readdirSync(join(cwd, '.mission/reports'))).toHaveLength(4);
  expect(readRecord(cwd, 'reports/round-2.md')).toContain('HIGH src/discount.js:3');
  expect(readRecord(cwd, 'mission-brief.md')).toContain('Take a coupon off the total');
  expect(readRecord(cwd, 'summary.md')).toMatch(/stops at zero[\s\S]*`npm test` passes/);
  expect(git(cwd, 'status', '--porcelain', '-uall')).not.toContain('.mission');

  expect(run.heard('validator')).toMatch(/receipt: Its tests missed.*src\/receipt.js:5 .* becomes `return undefined;`/);
  expect(state.unproven).toEqual([]);
  expect(run.heard('worker')).toContain('makes the amount due negative');
  expect(run.requestsOf('main').length).toBeLessThanOrEqual(2 * 8 + 2);
  // Four dispatches of a write and a handoff each, and the same again for the one false "done".
  expect(run.requestsOf('worker')).toHaveLength(4 * 2 + 2);
  expect(run.systemMessages.at(-1)).toContain('Complete: 3 features');
});

test('status, config and exit cost no model request, and a finished mission is archived by the next', async () => {
  const place = setting();
  const session = await openSession({
    ...place,
    cast: castOf({
      *main(opening) {
        yield* obedient(ONE)(opening);
      },
    }),
  });
  const answer = async (prompt) => (await session.send(prompt)).result;

  expect(await answer('/mission-status')).toContain('There is no mission here');
  expect(await answer('/exit-mission')).toContain('There is no mission here');
  expect(await answer('/enter-mission')).toContain('/enter-mission <task>');
  expect(await answer('/enter-mission --plan nowhere.json')).toContain('There is no plan file at');
  expect(await answer('/mission-config worker=sonet')).toMatch(/models\.worker.*sonnet/);
  expect(await answer('/mission-config worker=haiku maxRounds=4')).toMatch(/models\.worker +haiku +\(?project/);
  expect(session.model.requests).toEqual([]);

  await session.send('/enter-mission Say "hi" with `ticks` and $(echo no)');
  await session.until(() => session.events.some((event) => JSON.stringify(event).includes('✓ Complete')));
  await session.until(
    () =>
      session.events.findLast(({ type, hook_event }) => type === 'result' || hook_event === 'Stop').type === 'result',
  );
  const { id, task } = readState(place.cwd);
  expect(task).toBe('Say "hi" with `ticks` and $(echo no)');
  expect(session.model.requests.find(({ actor }) => actor === 'worker').request.model).toContain('haiku');

  const requests = session.model.requests.length;
  expect(await answer('/mission-status')).toMatch(/complete · round 1[\s\S]*✓ a[\s\S]*Jev: off \(no key\)/);
  expect(await answer('/mission-config reset')).toMatch(/models\.worker +opus/);
  expect(session.model.requests).toHaveLength(requests);

  await session.send('/enter-mission Another task');
  expect(readRecord(place.cwd, `archive/${id}/summary.md`)).toContain('Mission complete');
  expect(await answer('/enter-mission A third')).toMatch(/already active.*\/enter-mission.*\/exit-mission/);
  expect(readState(place.cwd).task).toBe('Another task');
  await session.close();
});
