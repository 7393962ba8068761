import { expect, test } from 'vitest';
import { eventLines, exchangeLines } from '../../src/scripted/narration.ts';
import { ordersIn } from '../../src/scripted/orchestrator.ts';
import { stageStory } from '../../src/scripted/story.ts';
import { delegate, dispatch, obedient, runClaude, scratch, startNode, writeTree } from '../support/index.ts';
import { toyPlugin } from './toy-plugin.ts';

const heard = (text, failed = false) => ({ text, failed, request: { model: 'any', messages: [] } });

test('only the latest Next line gives orders', () => {
  const both =
    '[MISSION] Ready. Next: dispatch mission:mission-validator with "Feature: a, b"; mission:mission-adviser.';
  const wait = '[MISSION] Next: end your turn; mission:mission-worker is running.';
  expect(ordersIn(`${wait}\n${both}`)).toEqual([dispatch('validator', ['a', 'b']), dispatch('adviser')]);
  expect(ordersIn(`${both}\n${wait}`)).toEqual([]);
});

test.for([
  ['a refusal', '[MISSION GUARD] No.'],
  ['a notification that arrives mid-turn', 'agentId: a1 (internal)\n<task-id>a1</task-id>'],
])('delegate does not end the turn after %s', ([, text]) => {
  const script = delegate(dispatch('worker', 'a'));
  script.next();
  expect(script.next(heard(text))).toEqual({ done: true, value: heard(text) });
});

test('the obedient orchestrator gives up on orders that are always refused', () => {
  const refusal = heard('[MISSION GUARD] No. Next: dispatch mission:mission-worker with "Feature: a".', true);
  const script = obedient()(refusal);
  expect(() => Array.from({ length: 20 }, () => script.next(refusal))).toThrow('keeps asking');
});

test("the demo's story, given a mission's steps, ends with a working shop and is narrated", async () => {
  const story = stageStory(scratch());
  const steps = ['cart', 'discount', 'discount', 'receipt'].flatMap((id) =>
    ['worker', 'validator'].map((role) => `dispatch mission:mission-${role} with "Feature: ${id}".`),
  );
  writeTree(story.cwd, { 'steps.json': JSON.stringify(steps), 'send-back': '' });
  const run = await runClaude({ ...story, plugins: [toyPlugin()] });

  const verdicts = run.requestsOf('validator').flatMap(({ reply }) => reply.text.match(/PASS|FAIL/) ?? []);
  expect(verdicts).toEqual(['PASS', 'FAIL', 'PASS', 'PASS']);
  expect((await startNode(['--test'], story).done).stdout).toMatch(/pass 4\n. fail 0/);
  expect(run.requestsOf('main').length).toBeLessThanOrEqual(2 * steps.length + 3);

  const narration = [...run.requests.flatMap(exchangeLines), ...run.events.flatMap(eventLines)].join('\n');
  expect(narration).toMatch(/Mission +The check fails:\n +not ok 1\nworker cart +Write\(src\/cart.js\)/);
  expect(narration).toMatch(/Mission +\[MISSION\] Noted. Next: dispatch/);
  expect(narration).toMatch(/Mission, to you +Briefed./);
});
