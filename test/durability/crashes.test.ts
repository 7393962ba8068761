import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { update } from '../../src/app/mission/transact.ts';
import { portsOf } from '../../src/app/real-ports.ts';
import { lockPath, open } from '../../src/app/store/open.ts';
import { isActive } from '../../src/engine/mission/state/lifecycle.ts';
import { withLock } from '../../src/io/files/lock.ts';
import { approvals, approve } from '../../src/io/settings/approvals.ts';
import { readEvents, readRecord, readState, scratch } from '../support/index.ts';
import { killHooks } from './kills.ts';
import { FAILING_DISK, stageIn } from './stage.ts';

async function running() {
  const stage = stageIn(scratch());
  await stage.enter();
  return stage;
}

test('hooks killed while writing lose no acknowledged event and leave the guard on', async () => {
  const tally = await killHooks(await running(), 25, 7);
  expect(tally.faults).toEqual([]);
  expect(tally.answered).not.toEqual([]);
  expect(tally.locksLeft).toBeGreaterThan(0);
});

test('a start killed at any point leaves a project where exit and a new start work', async () => {
  const stage = await running();
  await stage.slash('exit-mission');
  for (let point = 1; ; point += 4) {
    const { signal } = await stage.enter({ env: { ...FAILING_DISK, KILL_AT: `${point} 0.5` } });
    if (!signal) break;
    if (existsSync(lockPath(stage.project))) utimesSync(lockPath(stage.project), 0, 0);
    expect((await stage.cli(['exit'])).code).toBe(0);
    const { mission } = open(stage.project);
    expect(mission && isActive(mission)).not.toBe(true);
  }
  expect(readState(stage.cwd).active).toBe(true);
  expect(await stage.guard()).toBe('deny');
});

test('32 hooks that meet a dead holder’s lock at once each record their event', async () => {
  const stage = await running();
  mkdirSync(lockPath(stage.project));
  const runs = await Promise.all(Array.from({ length: 32 }, () => stage.speak()));
  expect(runs.filter(({ stdout }) => !stdout.includes('additionalContext'))).toEqual([]);
  expect(readEvents(stage.cwd, 'spoke')).toHaveLength(32);
  expect(existsSync(lockPath(stage.project))).toBe(false);
});

test('of 8 dispatches of one feature at once, one gets the lease', async () => {
  const stage = await running();
  const runs = await Promise.all(Array.from({ length: 8 }, (_, n) => stage.dispatch(`call-${n}`)));
  expect(runs.filter(({ stdout }) => stdout.includes('updatedInput'))).toHaveLength(1);
  expect(readEvents(stage.cwd, 'leased')).toHaveLength(1);
});

test('waiters that find a stale lock together hold it one at a time', async () => {
  const path = join(scratch(), 'lock');
  mkdirSync(path);
  utimesSync(path, 0, 0);
  let holders = 0;
  const hold = async () => {
    const together = ++holders;
    await once(spawn('true'), 'close');
    holders -= 1;
    return together;
  };
  const seen = await Promise.all(Array.from({ length: 32 }, () => withLock(path, 60_000, hold)));
  expect(Math.max(...seen)).toBe(1);
});

test('a lock dated in the future is taken over', async () => {
  const path = join(scratch(), 'lock');
  mkdirSync(path);
  utimesSync(path, new Date(), new Date(Date.now() + 3_600_000));
  expect(await withLock(path, 1000, () => 'held')).toBe('held');
});

test('a holder whose lock was taken over leaves its successor’s lock alone', async () => {
  const path = join(scratch(), 'lock');
  await withLock(path, 1000, () => {
    rmdirSync(path);
    mkdirSync(path);
    utimesSync(path, 1, 1);
  });
  expect(existsSync(path)).toBe(true);
});

test('a writer that was overtaken decides again on what its rival wrote', async () => {
  const { project, journal, cwd } = await running();
  const rival = { v: 1, at: Date.now(), events: [{ type: 'flagged', text: 'rival' }] };
  await update(portsOf(project), (m) => {
    if (!m.findings.flags.length) appendFileSync(journal, `${JSON.stringify(rival)}\n`);
    return [{ type: 'flagged', text: `saw ${m.findings.flags.length}` }];
  });
  expect(readEvents(cwd, 'flagged').map(({ text }) => text)).toEqual(['rival', 'saw 1']);
});

test('a torn last line is kept aside, and the mission goes on', async () => {
  const stage = await running();
  appendFileSync(stage.journal, '{"v":1,"at":17');
  await stage.speak();
  expect(readEvents(stage.cwd, 'spoke')).toHaveLength(1);
  const [kept] = readdirSync(join(stage.project.dir, 'kept'));
  expect(readRecord(stage.cwd, `kept/${kept}/journal-torn-line`)).toBe('{"v":1,"at":17');
});

test('an approval torn inside a character approves nothing and spoils no other', () => {
  const { project } = stageIn(scratch());
  approve(project, ['npm test']);
  const path = join(project.store, 'approved-checks.jsonl');
  appendFileSync(path, Buffer.from('"echo é"').subarray(0, 7));
  approve(project, ['make']);
  expect(['npm test', 'echo é', 'make'].map(approvals(project))).toEqual([true, false, true]);
  expect(readFileSync(path).includes(0xc3)).toBe(true);
});
