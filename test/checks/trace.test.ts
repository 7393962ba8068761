import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isComplete } from '../../src/engine/mission/state/lifecycle.ts';
import { build } from '../mission/cooperate.ts';
import { missionWith, planOf } from '../mission/memory-mission.ts';
import { FOLDER } from '../mission/memory-ports.ts';
import { cases } from '../support/cases.ts';

const idsUpTo = (count) => Array.from({ length: count }, (_, index) => `f${index}`);
const feature = (id) => ({ id, description: id, check: `check ${id}`, files: [`src/${id}.js`, `lib/${id}`] });
const RED = { code: 1, output: 'Error: it broke' };

/** `victim` fails while `poison` is there and `src/cure.js` is not. */
function missionOf(ids, victim, poison, settings = {}) {
  const run = (command, files) => ({
    ms: command === 'check slow' ? 60_000 : 1,
    ...(command === victim && files.has(poison) && !files.has('src/cure.js') && RED),
  });
  return missionWith(planOf({ checks: ['check slow'], features: ids.map(feature) }), settings, { run });
}

const reopened = (w) => w.events().flatMap(({ type, feature: id }) => (type === 'reopened' ? id : []));
const runsInCopy = (w) => w.world.ran.filter(({ folder }) => folder !== FOLDER).length;

/** Builds these side by side, and ends them in the reverse order. */
async function buildTogether(w, ids, culprit) {
  const leases = [];
  for (const id of ids) leases.push((await w.dispatch('worker', [id])).lease);
  for (const id of ids) for (const path of [`src/${id}.js`, ...(id === culprit ? [`lib/${id}/x`] : [])]) w.edit(path);
  for (const lease of leases.toReversed()) expect(await w.reply(lease, {})).toEqual({});
  await w.reply((await w.dispatch('validator', ids)).lease, {});
}

test('whichever feature broke another’s check, alone or beside others, is the one reopened, in few runs', () =>
  fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 23 }), fc.nat(), fc.constantFrom(1, 3), async (later, pick, width) => {
      const [first, ...ids] = idsUpTo(later + 1);
      const culprit = ids[pick % later];
      const w = await missionOf([first, ...ids], 'check f0', `lib/${culprit}/x`);
      await build(w, first);
      for (let at = 0; at < later; at += width) await buildTogether(w, ids.slice(at, at + width), culprit);
      await w.stop();
      expect(reopened(w)).toEqual([culprit]);
      expect(runsInCopy(w)).toBeLessThanOrEqual(2 + Math.ceil(Math.log2(later + 1)));

      const { lease } = await w.dispatch('worker', [culprit]);
      expect((await w.reply(lease, {})).refusal).toContain('`check f0` fails');
      w.edit('src/cure.js');
      await w.reply(lease, {});
      await w.reply((await w.dispatch('validator', [culprit])).lease, {});
      await w.stop();
      expect(isComplete(w.m)).toBe(true);
    }),
    { seed: 20270102, numRuns: cases(100) },
  ));

test('a slow check that fails after eight features reopens the one that broke it, and the work goes on', async () => {
  const ids = idsUpTo(10);
  const w = await missionOf(ids, 'check slow', 'src/f2.js');
  for (const id of ids.slice(0, 8)) await build(w, id);
  await build(w, 'f8');
  expect(reopened(w)).toEqual(['f2']);
  expect(w.m.features[2].setback.text).toContain('It passed until this feature’s files changed.');
});

test('a slow check that fails at the end reopens the one that broke it, and no validator is sent back', async () => {
  const ids = idsUpTo(4);
  const w = await missionOf(ids, 'check slow', 'src/f1.js');
  for (const id of ids) await build(w, id);
  await w.stop();
  expect(reopened(w)).toEqual(['f1']);
});

test('a worker that touches a feature which an earlier one broke is not blamed', async () => {
  const w = await missionOf(idsUpTo(4), 'check f0', 'src/f1.js');
  for (const id of ['f0', 'f1', 'f2']) await build(w, id);
  await build(w, 'f3', 'lib/f0/more.js');
  expect([reopened(w), w.statuses().f3]).toEqual([['f1'], 'completed']);
});

test('a worker that touches a feature and breaks it is sent back', async () => {
  const w = await missionOf(idsUpTo(3), 'check f0', 'lib/f0/more.js');
  for (const id of ['f0', 'f1']) await build(w, id);
  await expect(build(w, 'f2', 'lib/f0/more.js')).rejects.toThrow('A check that passed before your changes fails now.');
  expect(reopened(w)).toEqual([]);
});

test.for([
  ['no copy can be made', (w) => Object.assign(w.ports.workspace, { inCopy: async () => undefined })],
  ['the check fails on every tree', (w) => w.world.red.add('check f0')],
])('where %s, the feature whose check it is answers', async ([, spoil]) => {
  const w = await missionOf(idsUpTo(4), 'check f0', 'src/f2.js');
  for (const id of idsUpTo(4)) await build(w, id);
  spoil(w);
  await w.stop();
  expect(reopened(w)).toEqual(['f0']);
});

test('a change from outside is laid on no later feature', async () => {
  const w = await missionOf(idsUpTo(3), 'check f0', 'src/persons.js');
  for (const id of ['f0', 'f1']) await build(w, id);
  w.edit('src/persons.js');
  await w.dispatch('worker', ['f2']);
  expect(reopened(w)).toEqual(['f0']);
});
