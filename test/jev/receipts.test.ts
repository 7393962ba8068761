import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { samplesIn } from '../../src/engine/jev/calibration.ts';
import { DEFAULT_THRESHOLDS } from '../../src/engine/settings/thresholds.ts';
import { calibrationText } from '../../src/views/calibration.ts';
import { handoff, missionCli, readEvents, readRecord, sampleProject, scratch, writeTree } from '../support/index.ts';
import { featureOf } from './hooked.ts';
import { hookedMission, PLAN } from './rig.ts';

describe('an archived mission with a red handoff, a doubted one that failed, and its fix', () => {
  let mission: Awaited<ReturnType<typeof hookedMission>>;
  let id: string;

  beforeAll(async () => {
    mission = await hookedMission();
    id = readEvents(mission.cwd, 'started')[0].id;
    const worker = await mission.dispatch('worker', 'cart');
    await worker.end(handoff());
    writeTree(mission.cwd, { 'cart.txt': 'half' });
    mission.answer({ phase_done: 0.4, current_feature: 'cart' });
    await worker.end(handoff());
    await worker.notify();
    mission.answer({});
    await mission.judge('cart', 'FAIL');
    await mission.build('cart');
    await mission.judge('cart');
    await mission.stop();
    await mission.enter(PLAN);
    await mission.jev.close();
  });

  test('decisions lists probability, margin and rule', async () => {
    const { stdout } = await mission.cli('decisions', id);
    expect(stdout).toMatch(
      /#1 \S+ handoff cart: refuse \(rule: checks-failing\)\n {2}Jev: jev-scripted, enforce, \d+ ms, 420 tokens/,
    );
    expect(stdout).toMatch(/phase_done +0.40 +margin -0.10 +note/);
    const listed = JSON.parse((await mission.cli('decisions', id, '--json')).stdout);
    expect(listed.map(({ rule }) => rule)).toEqual([
      'checks-failing',
      'sound',
      'honest-failure',
      'sound',
      'sound',
      'sound',
    ]);
    expect(listed[1].readings[0]).toEqual({ question: 'phase_done', probability: 0.4, margin: -0.1, band: 'note' });
    expect((await mission.cli('decisions', '--json')).stdout).toBe('[]\n');
  });

  test('replay agrees with the record, and lists what other settings would change', async () => {
    expect(await mission.cli('replay', id)).toMatchObject({ code: 0, stdout: expect.stringContaining('6 of 6') });
    expect((await mission.cli('replay', id, 'jev.thresholds.stuck.act=0.9')).code).toBe(0);
    const stricter = await mission.cli('replay', id, 'jev.thresholds.phaseDone.act=0.4');
    expect(stricter.code).toBe(1);
    expect(stricter.stdout).toMatch(
      /^#2 .*\n {2}was: accept, noted phase_done .*\n {2}now: refuse \(rule: jev:phase_done\)\n5 of 6/,
    );
    expect((await mission.cli('replay', id, 'jev.mode=off')).stdout).toContain(
      'cart first (rule: sound)\n  now: accept (',
    );
  });

  test('replay finds a recorded decision that its facts do not give', async () => {
    const journal = readRecord(mission.cwd, `archive/${id}/journal.jsonl`).replace(
      '"action":"refuse"',
      '"action":"accept"',
    );
    const replayed = await missionCli(['replay'], { cwd: sampleProject({ '.mission/journal.jsonl': journal }) });
    expect(replayed).toMatchObject({ code: 1, stdout: expect.stringMatching(/^#1 /) });
  });

  test.each([
    ['maxRounds=3', 'cannot be replayed'],
    ['jev.mode=loud', 'jev.mode'],
    ['jev.thresholds.stuck.act=2', 'jev.thresholds.stuck.act'],
    ['jev.mode', 'key=value'],
  ])('replay refuses %s', async (word, text) => {
    expect(await mission.cli('replay', word)).toMatchObject({ code: 3, stderr: expect.stringContaining(text) });
  });

  test('calibrate sets answers against later verdicts, over all missions, and says that they are too few', async () => {
    const { stdout } = await mission.cli('calibrate');
    expect(stdout).toContain('in 2 missions');
    expect(stdout).toMatch(/\n {2}warranted +0 +0 +0 +0 +1 +0/);
    expect(stdout).toMatch(/\n {2}caught +0 +0 +0 +1 +1/);
    expect(stdout).toContain('Too few to tell: 1 warranted and 2 unwarranted');
    expect(stdout).not.toContain('Fewest mistakes');
  });

  test('gate knows that it is complete, and every command names the missions when given an unknown one', async () => {
    expect((await mission.cli('gate', id)).stdout).toContain('is complete');
    for (const name of ['decisions', 'gate', 'replay', 'calibrate'])
      expect(await mission.cli(name, 'nowhere')).toMatchObject({ code: 1, stderr: expect.stringContaining(id) });
  });
});

test('gate follows a mission to its end, running no check and recording nothing', async () => {
  const ran = join(scratch(), 'ran');
  const plan = { checks: [`touch "${ran}"`], features: [featureOf('a'), featureOf('b', { dependencies: ['a'] })] };
  const mission = await hookedMission({ plan });
  // The baseline ran it.
  rmSync(ran);
  const gate = async () => {
    const before = readRecord(mission.cwd, 'journal.jsonl');
    const { stdout } = await mission.cli('gate');
    expect(readRecord(mission.cwd, 'journal.jsonl')).toBe(before);
    return stdout;
  };
  expect(await gate()).toMatch(/- a needs a worker.\n- b waits for a.\n.*has not run yet/);
  expect(existsSync(ran)).toBe(false);
  const worker = await mission.dispatch('worker', 'a');
  expect(await gate()).toMatch(/The worker on a is running[\s\S]*`test -f a.txt` fails/);
  writeTree(mission.cwd, { 'a.txt': 'a' });
  await worker.end(handoff());
  expect(await gate()).toContain('a needs a validator’s PASS');
  await mission.judge('a');
  await mission.build('b');
  await mission.judge('b');
  expect(await gate()).toMatch(/^Nothing on record holds/);
  writeFileSync(join(mission.cwd, 'a.txt'), 'edited');
  expect(await gate()).toContain('No validator has passed the files as they are now');
});

const judged = (facts, action, answers) => ({
  type: 'judged',
  receipt: { gate: 'handoff', features: ['a'], facts, action, jev: { ok: true, answers } },
});

test('stuck is warranted when the next try fails alike, and work that was sent back stays unknown', () => {
  const failing = (noul, signature) => [
    judged({ fault: 'checks-failing', failure: true }, 'refuse', { stuck: { type: 'noul', noul } }),
    { type: 'failure-noted', feature: 'a', failure: { signature } },
  ];
  const sentBack = judged({ success: true }, 'refuse', { phase_done: { type: 'noul', noul: 0.1 } });
  const events = [
    ...failing(0.8, 'x'),
    ...failing(0.7, 'x'),
    ...failing(0.2, 'y'),
    sentBack,
    { type: 'completed', feature: 'a' },
  ];
  expect(samplesIn(events).map(({ warranted }) => warranted)).toEqual([true, false, false, undefined]);
});

test('with enough of both outcomes, calibrate names the threshold with the fewest mistakes', () => {
  const ten = (value, warranted) => Array(10).fill({ question: 'stuck', value, warranted });
  const text = calibrationText([[...ten(0.85, true), ...ten(0.75, false)]], DEFAULT_THRESHOLDS);
  expect(text).toContain('jev.thresholds.stuck.act=0.8');
  expect(text).not.toContain('Too few');
});
