import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { entrySchema, JOURNAL_VERSION } from '../../src/engine/journal/events.ts';
import { upgradeEntry } from '../../src/engine/journal/upgrade.ts';
import { begin, evolve } from '../../src/engine/mission/state/evolve.ts';
import { isComplete } from '../../src/engine/mission/state/lifecycle.ts';
import { actionText, runOutcomeText } from '../../src/views/outcomes.ts';
import { cooperate } from '../mission/cooperate.ts';
import { missionFrom } from '../mission/memory-mission.ts';
import { ROOT } from '../support/scratch.ts';

const FIXTURES = join(ROOT, 'test/fixtures/journals');
const linesOf = (name) =>
  readFileSync(join(FIXTURES, name, 'journal.jsonl'), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
const upgraded = (v, event) => entrySchema.parse(upgradeEntry({ v, at: 0, events: [event] })).events[0];

const OLD = readdirSync(FIXTURES).filter((name) => linesOf(name)[0].v < JOURNAL_VERSION);

test.for(OLD)('the mission %s resumes and completes, at whichever line it was left', async (name) => {
  const entries = linesOf(name).map((line) => entrySchema.parse(upgradeEntry(line)));
  const m = begin(entries[0].events[0], entries[0].at);
  const events = [];
  let resumed = 0;
  for (const entry of entries) {
    for (const event of entry.events) evolve(m, event, entry.at);
    events.push(...entry.events);
    if (!m.planning.plan || isComplete(m)) continue;
    const w = missionFrom(structuredClone(m), [...events]);
    await w.resume();
    await cooperate(w);
    expect(Object.values(w.statuses()).filter((status) => status !== 'completed' && status !== 'skipped')).toEqual([]);
    resumed += 1;
  }
  expect(resumed).toBeGreaterThan(5);
});

test.for([
  ...['handed off', 'needs tests', 'handed off, checks deferred', 'iterated', 'blocked', 'wrote tests first', 'PASS'],
  ...['FAIL', 'PASS set aside: checks fail beside a worker', 'advised', 'planned', 'failed (checks-failing)'],
  ...['dispatch failed', 'never started', 'failed to run', 'ended with no reply', 'was killed', 'met a usage limit'],
  ...['reached its turn limit', 'spent its share of maxCostUsd', 'its session ended', 'the run stopped'],
  ...['mission exited', 'was not judged: the branch was switched', 'was not judged: its checks wait for approval'],
  'was refused after Claude Code had ended it',
])('the ending "%s" gets a kind, and reads as it did', (how) => {
  const { outcome } = upgraded(1, { type: 'released', lease: 'l', how });
  expect([outcome.kind === 'other', runOutcomeText(outcome)]).toEqual([false, how]);
});

test.for(['ended on an API error (rate_limit)', '[redacted] off', 'constructor'])(
  'the ending "%s" keeps its words',
  (how) => expect(upgraded(1, { type: 'released', lease: 'l', how }).outcome).toEqual({ kind: 'other', text: how }),
);

const OLD_EVENTS = OLD.flatMap(linesOf).flatMap(({ events }) => events);

test.for([
  ['accept', { action: 'accept' }],
  ['refuse, false claim, change approach', { action: 'refuse', falseClaim: true, next: 'change-approach' }],
  [
    'give-up, then debug, noted stuck, noted off_goal',
    { action: 'give-up', next: 'debug', noted: ['stuck', 'off_goal'] },
  ],
])('the gate’s action "%s" is taken apart, and reads as it did', ([action, typed]) => {
  const old = OLD_EVENTS.find(({ receipt }) => receipt?.gate === 'handoff');
  const { receipt } = upgraded(1, { ...old, receipt: { ...old.receipt, action } });
  expect(receipt).toMatchObject({ ...typed, facts: { escalations: old.receipt.facts.looks } });
  expect(actionText(receipt)).toBe(action);
});

test('a route whose name looks like a gate’s action stays whole', () => {
  const old = OLD_EVENTS.find(({ receipt }) => receipt?.gate === 'decision');
  expect(upgraded(1, { ...old, receipt: { ...old.receipt, action: 'a, then b' } }).receipt.action).toBe('a, then b');
});

test('every answer of format 1 renewed the budgets, and one of format 2 says whether it did', () => {
  expect(upgraded(1, { type: 'answered', text: 'x' }).approves).toBe(true);
  expect(upgraded(2, { type: 'answered', text: 'x', approves: false }).approves).toBe(false);
});

test('no damage to an old line makes the upgrade throw', () => {
  const damaged = fc
    .tuple(fc.constantFrom(...OLD_EVENTS), fc.nat(), fc.jsonValue())
    .map(([event, which, value]) => ({ ...event, [Object.keys(event)[which % Object.keys(event).length]]: value }));
  const events = fc.oneof(fc.array(fc.oneof(damaged, fc.jsonValue()), { maxLength: 3 }), fc.jsonValue());
  fc.assert(
    fc.property(fc.constantFrom(1, 2), events, (v, some) => {
      expect(upgradeEntry({ v, at: 0, events: some }).v).toBe(JOURNAL_VERSION);
    }),
    { seed: 12, numRuns: 500 },
  );
});
