import fc from 'fast-check';
import { expect, test } from 'vitest';
import { focusOf, NOUL_IDS } from '../../src/engine/jev/bands.ts';
import { ESCALATIONS } from '../../src/engine/jev/receipt.ts';
import { ruleOn, ruleOnRisk, ruleOnRoute } from '../../src/engine/jev/ruling.ts';
import { DEFAULT_THRESHOLDS } from '../../src/engine/settings/thresholds.ts';
import { cases } from '../support/cases.ts';

const RUNS = { seed: 4, numRuns: cases(2000) };
const ENFORCE = { mode: 'enforce', thresholds: DEFAULT_THRESHOLDS };
const SILENCE = { ok: false, cause: 'timeout', detail: '', ms: 0 };
const SOUND = {
  success: true,
  failure: false,
  repeat: false,
  streak: 0,
  refusalsLeft: 3,
  jevSpent: false,
  escalations: [],
};

const answerOf = (value) => (typeof value === 'number' ? { type: 'noul', noul: value } : { type: 'choice', ...value });
const says = (answers) => ({
  ok: true,
  answers: Object.fromEntries(Object.entries(answers).map(([id, value]) => [id, answerOf(value)])),
});

const probability = fc.nat(100).map((hundredths) => hundredths / 100);
const each = (keys, value) => fc.record(Object.fromEntries(keys.map((key) => [key, value])));
const pick = fc.record({ choice: fc.constantFrom(...ESCALATIONS, 'unclear', 'complete'), confidence: probability });
const opinions = fc
  .tuple(each(NOUL_IDS, probability), pick)
  .map(([nouls, next]) => says({ ...nouls, next_action: next }));
const policies = fc.record({
  mode: fc.constantFrom('enforce', 'enforce', 'warn', 'observe', 'off'),
  thresholds: each(Object.keys(DEFAULT_THRESHOLDS), each(['act', 'note'], probability)),
});
const gateFacts = fc.record({
  fault: fc.constantFrom(undefined, undefined, 'checks-failing', 'work-remains'),
  success: fc.boolean(),
  failure: fc.boolean(),
  repeat: fc.boolean(),
  streak: fc.nat(4),
  refusalsLeft: fc.integer({ min: -1, max: 3 }),
  jevSpent: fc.boolean(),
  escalations: fc.subarray([...ESCALATIONS]),
});
const always = (claim) => fc.assert(fc.property(gateFacts, opinions, policies, claim), RUNS);

test('no answers under any thresholds accept what code found a fault in', () =>
  always((facts, jev, policy) => !facts.fault || ruleOn(facts, jev, policy).action !== 'accept'));

test('Jev never fails a sound reply, and cannot refuse it a second time', () =>
  always((facts, jev, policy) => {
    const sound = { ...facts, fault: undefined };
    const first = ruleOn(sound, jev, policy);
    expect(first.action).toBe(first.byJev ? 'refuse' : 'accept');
    expect(ruleOn({ ...sound, jevSpent: true }, jev, policy).action).toBe('accept');
  }));

test('an escalation is one that code listed, or the person', () =>
  always((facts, jev, policy) =>
    [undefined, 'ask', ...facts.escalations].includes(ruleOn(facts, jev, policy).escalation),
  ));

test('outside enforce mode, answers move nothing', () =>
  always((facts, jev, policy) => {
    fc.pre(policy.mode !== 'enforce');
    const moved = ({ doubts: _, noted: _noted, ...rest }) => rest;
    expect(moved(ruleOn(facts, jev, policy))).toEqual(moved(ruleOn(facts, SILENCE, policy)));
    expect(['pass', 'note']).toContain(ruleOnRisk(jev, policy).action);
  }));

test('the risk rule never permits, and a riskier answer never softens it', () => {
  const ORDER = ['pass', 'note', 'ask', 'deny'];
  always((_, jev, policy) => {
    const strictness = (answers) => ORDER.indexOf(ruleOnRisk({ ok: true, answers }, policy).action);
    expect(strictness(jev.answers)).toBeGreaterThanOrEqual(0);
    for (const id of ['destructive', 'remote_code', 'production', 'privileged'])
      expect(strictness({ ...jev.answers, [id]: answerOf(1) })).toBeGreaterThanOrEqual(strictness(jev.answers));
  });
});

test.each([
  [{ destructive: 0.49 }, 'pass'],
  [{ destructive: 0.79 }, 'note'],
  [{ destructive: 0.8 }, 'ask'],
  [{ destructive: 0.9, regenerable: 0.9 }, 'pass'],
  [{ privileged: 0.9, regenerable: 0.9 }, 'ask'],
  [{ destructive: 0.9, production: 0.9 }, 'deny'],
  [{ remote_code: 0.9, privileged: 0.9 }, 'deny'],
])('the risks %j come to %s', (answers, action) => expect(ruleOnRisk(says(answers), ENFORCE).action).toBe(action));

test.each([
  [0.3, 'refuse', ['phase_done']],
  [0.31, 'accept', ['phase_done']],
  [0.51, 'accept', []],
])('phase_done at %f: %s, doubting %j', (value, action, doubts) =>
  expect(ruleOn(SOUND, says({ phase_done: value }), ENFORCE)).toMatchObject({ action, doubts }),
);

test('one answer short of stuck starts the count again', () => {
  let streak = 0;
  const rungs = [0.9, 0.69, 0.9, 0.9, 0.9].map((stuck) => {
    const ruling = ruleOn(
      { ...SOUND, success: false, failure: true, streak, escalations: ['debug'] },
      says({ stuck }),
      ENFORCE,
    );
    streak = ruling.streak;
    return ruling.escalation ?? ruling.changeApproach;
  });
  expect(rungs).toEqual([false, false, false, true, 'debug']);
});

test('unclear moves nothing, however sure, even where an option has that name', () => {
  const unclear = { choice: 'unclear', confidence: 1 };
  const jev = says({ route: unclear, current_feature: unclear });
  expect(ruleOnRoute({ routes: ['unclear', 'ship'] }, jev, ENFORCE).action).toBe('uncertain');
  expect(focusOf({ jev, policy: ENFORCE })).toBeUndefined();
});
