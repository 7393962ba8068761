import { expect, test } from 'vitest';
import { MissionStopped } from '../../src/app/mission/stopped.ts';
import { unprovenIn } from '../../src/engine/proof/unproven.ts';
import { cooperate } from '../mission/cooperate.ts';
import { missionWith, planOf } from '../mission/memory-mission.ts';

const PLAN = planOf({ features: [{ id: 'a', description: 'a', check: 'check a' }] });

async function breakingWith(error) {
  const w = await missionWith(PLAN, { allowedChecks: ['*'] });
  w.ports.workspace.ignoredPaths = () => Promise.reject(error);
  return w;
}

test('an examiner that breaks leaves the mission unproven, and not stuck', async () => {
  const w = await breakingWith(new Error('bad object'));
  await cooperate(w);
  const broken = unprovenIn(w.m).filter(({ kind, text }) => kind === 'unaudited' && text.includes('bad object'));
  expect(broken.map(({ feature }) => feature)).toEqual(['a', undefined]);
});

test('a mission that is stopped meanwhile accepts nothing', async () => {
  const w = await breakingWith(new MissionStopped('stopped'));
  await expect(cooperate(w)).rejects.toThrow('stopped');
  expect(w.m.gaps).toEqual([]);
});
