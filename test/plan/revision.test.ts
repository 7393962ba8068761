import { expect, test } from 'vitest';
import { reviewRevision } from '../../src/engine/plan/revision.ts';
import { decision, planOf, work } from './plans.ts';

const FEATURES = {
  a: work('a', { check: 'x', doneWhen: 'it works', loop: { maxIterations: 2, until: 'y' }, files: ['1', '2'] }),
  b: work('b', { check: 'z', dynamic: true }),
  ask: work('ask', { kind: 'checkpoint' }),
  pack: work('pack', { dependencies: ['ask'] }),
  ship: work('ship', { dependencies: ['pack'], sideEffect: true }),
};

/** A change is laid over the feature of that id; `null` drops it. */
function review(changes, { checks = ['all'], fixed = false, failed = [] } = {}) {
  const features = Object.keys({ ...FEATURES, ...changes })
    .filter((id) => changes[id] !== null)
    .map((id) => ({ ...work(id), ...FEATURES[id], ...changes[id] }));
  const current = planOf({ checks: ['all'], features: Object.values(FEATURES) });
  return reviewRevision(current, planOf({ checks, features }), { fixed, open: new Set(failed) });
}
const FREE = { refusals: [], needsApproval: [] };

test('adding features, checks and words is free, and so is rewording what `doneWhen` pins', () => {
  const more = { c: {}, a: { description: 'Other', doneWhen: 'it works, offline too' }, b: { check: 'z && w 2>&1' } };
  expect(review(more, { checks: ['all', 'more'] })).toEqual(FREE);
});

test.each([
  [{ b: null }, 'drop "b"'],
  [{ a: { check: 'true' } }, 'change the check of "a" from "x" to "true"'],
  [{ b: { check: null } }, 'change the check of "b" from "z" to nothing'],
  [{ b: { check: 'z && w || true' } }, 'check of "b"'],
  [{ b: { check: 'z && w; true' } }, 'check of "b"'],
  [{ b: { check: 'z && w &' } }, 'check of "b"'],
  [{ pack: { description: 'Less' } }, 'description of "pack"'],
  [{ ship: { dependencies: [], parent: 'ask' } }, 'let "ship" start without its checkpoint'],
  [{ a: { doneWhen: null } }, 'doneWhen of "a"'],
  [{ a: { loop: { maxIterations: 2, until: 'true' } } }, 'loop of "a"'],
  [{ ask: { kind: 'work' } }, 'turn the checkpoint "ask"'],
  [{ ship: { sideEffect: false } }, 'remove sideEffect from "ship"'],
  [{ ship: { dependencies: [] } }, 'let "ship" start without its checkpoint'],
  [{ c: { onFail: 'b' } }, 'make "b" a branch or handler'],
  [{ d: decision('d', { x: { to: 'b' } }) }, 'make "b" a branch or handler'],
  [{ c: { onFail: 'h' }, h: {}, b: { parent: 'h' } }, 'make "b" a branch or handler'],
])('%j needs approval', (changes, phrase) => {
  expect(review(changes).needsApproval).toContainEqual(expect.stringContaining(phrase));
});

test('a mission-wide check changes only with approval', () => {
  expect(review({}, { checks: ['other'] }).needsApproval).toEqual(['remove or change the mission-wide check "all"']);
});

test('a fixed plan takes work beneath a dynamic or failed feature', () => {
  const changes = { c: { parent: 'b' }, d: { parent: 'a' }, a: { files: ['2', '1'] } };
  expect(review(changes, { fixed: true, failed: ['a'] })).toEqual(FREE);
});

test.each([
  [{ c: {} }, '"c" can be added only'],
  [{ c: { parent: 'a' } }, '"c" can be added only'],
  [{ c: { parent: 'b', kind: 'checkpoint' } }, '"c" can be added only'],
  [{ c: { parent: 'b', onFail: 'a' } }, 'would have "a" skipped'],
  [{ a: { description: 'Other' } }, 'put description of "a" back'],
  [{ b: null }, 'put "b" back'],
])('a fixed plan refuses %j', (changes, phrase) => {
  expect(review(changes, { fixed: true }).refusals).toEqual([expect.stringContaining(phrase)]);
});

test('a fixed plan keeps its checks', () => {
  expect(review({}, { fixed: true, checks: [] }).refusals).toEqual([expect.stringContaining('"checks"')]);
});
