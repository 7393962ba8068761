import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_REPLY_CHARS, readHandoff, readReport } from '../../src/engine/gate/read-reply.ts';
import { questionIn } from '../../src/engine/gate/stop.ts';
import { callerOf } from '../../src/engine/host/caller.ts';
import { featuresNamed } from '../../src/engine/host/features-named.ts';
import { noticesIn } from '../../src/engine/host/notifications.ts';
import { unnamedCommandQueued } from '../../src/engine/host/transcript.ts';

const SEEDED = { seed: 7, numRuns: 500 };

test.each([
  ['Feature: cart', ['cart']],
  ['Build it.\r\n\r\n**Feature:** `cart`\r\nThanks', ['cart']],
  ['- Feature: "a", b, and c.', ['a', 'b', 'c']],
  ['Features: a (first, small), b (second)', ['a', 'b']],
  ['Feature: cart — add, total and print items', ['cart']],
  ['Feature: cafe\u0301', ['café']],
  ['Build the cart feature: it is small', []],
])('the prompt %j names %j', (prompt, ids) => expect(featuresNamed(prompt)).toEqual(ids));

test.each([
  'HANDOFF: {"summary":"ok"}',
  'I am done.\n\n```json\nHANDOFF: {"summary":"ok"}\n```\nBye {}',
  '**HANDOFF:**\r\n```json\r\n{\r\n  "summary": "ok", // fine\r\n  "status": "Done",\r\n  "undo": null,\r\n}\r\n```',
  'I must end with HANDOFF: {"summary":"…"}, so here it is.\nHANDOFF: {"summary":"ok","extra":1}',
])('the handoff in %j is read', (message) =>
  expect(readHandoff(message)).toMatchObject({ ok: true, value: { summary: 'ok', status: 'done', undo: [] } }),
);

test.each([
  ['REPORT: {"summary":"ok"}', /verdict: missing.*PASS, FAIL/],
  ['REPORT: {"verdict":"PASS","summary":"ok"', /not closed/],
  ['REPORT: {"verdict":"FAIL","verdict":"PASS","summary":"ok"}', /verdict/],
  [
    'REPORT: {"verdict":"PASS","summary":"ok","issues":[{"severity":"BAD","description":"x"}]}',
    /issues\[0\]\.severity/,
  ],
  [`REPORT: ${'{"a":'.repeat(5000)}`, /nest|deep/],
  ['x'.repeat(MAX_REPLY_CHARS + 1), /limit/],
])('a bad report is refused with its place (%#)', (message, problem) =>
  expect(readReport(message).problems.join(' ')).toMatch(problem),
);

test('any summary survives any prose around the handoff, even one that quotes a handoff', () => {
  const summaries = fc.oneof(
    fc.string({ unit: 'binary', minLength: 1 }),
    fc.constant('} HANDOFF: {"summary":"inner"}'),
  );
  fc.assert(
    fc.property(fc.string(), summaries, fc.string(), (before, summary, after) => {
      expect(readHandoff(`${before}\nHANDOFF: ${JSON.stringify({ summary })}\n${after}`).value.summary).toBe(summary);
    }),
    SEEDED,
  );
});

test('no text makes a reader throw', () => {
  const pieces = fc.constantFrom(
    'REPORT:',
    'HANDOFF:',
    'Feature:',
    'NEEDS HUMAN:',
    '<task-notification>',
    '{',
    '}',
    '"',
    '\\',
    '/*',
    '\n',
    'null',
    '"__proto__":',
    ',',
  );
  fc.assert(
    fc.property(fc.array(fc.oneof(pieces, fc.string({ maxLength: 3 })), { maxLength: 30 }), (parts) => {
      for (const reader of [readHandoff, readReport, featuresNamed, questionIn, noticesIn])
        expect(() => reader(parts.join(''))).not.toThrow();
    }),
    SEEDED,
  );
});

test.each([
  ['Stuck.\n\n**NEEDS HUMAN:** Which key?', 'Which key?'],
  ['NEEDS HUMAN: Which one?\n\n1. Red\n2. Blue', 'Which one?\n\n1. Red\n2. Blue'],
  ['I could say `NEEDS HUMAN: x`, but all is well.', undefined],
  ['**NEEDS HUMAN:**\n\nWhich db?\n\nI would take Postgres.', 'Which db?\n\nI would take Postgres.'],
])('the message %j asks %j', (message, question) => expect(questionIn(message)).toBe(question));

test('state whose owner is empty owns no session', () => {
  for (const session of ['', 'any'])
    expect(callerOf({ active: true, owner: '', holders: [] }, { session }).kind).toBe('stranger');
});

test('a queued command whose text the host left out is seen until it is taken, and not from before a resume', () => {
  const line = (operation, content?) =>
    JSON.stringify({ type: 'queue-operation', operation, content, timestamp: new Date(5) });
  const queue = [line('enqueue', 'a notification'), line('enqueue'), line('remove', 'a notification')];
  expect(unnamedCommandQueued(queue, 0)).toBe(true);
  expect(unnamedCommandQueued([...queue, line('dequeue')], 0)).toBe(false);
  expect(unnamedCommandQueued(queue, 9)).toBe(false);
});
