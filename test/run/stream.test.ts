import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readWords } from '../../src/engine/run/arguments.ts';
import { backoffMs, endingOf } from '../../src/engine/run/ending.ts';
import { hostLineIn } from '../../src/engine/run/stream.ts';
import { count, newTally, requestsIn } from '../../src/engine/run/tally.ts';
import { lineReader } from '../../src/io/process/lines.ts';

function tallyOf(...lines) {
  const tally = newTally();
  for (const line of lines) count(tally, hostLineIn(JSON.stringify(line)));
  return tally;
}

test('lines come out whole however the stream is cut, and those over the limit are dropped', () => {
  const line = fc.string({ unit: fc.constantFrom('a', 'é', '😀'), maxLength: 12 });
  fc.assert(
    fc.property(fc.array(line), fc.integer({ min: 1, max: 40 }), (lines, size) => {
      const bytes = Buffer.from(lines.map((each) => `${each}\n`).join(''));
      const seen = [];
      const read = lineReader(16, (each) => seen.push(each));
      for (let at = 0; at < bytes.length; at += size) read(bytes.subarray(at, at + size));
      expect(seen).toEqual(lines.filter((each) => Buffer.byteLength(each) <= 16));
    }),
    { seed: 1 },
  );
});

test('a reply printed block by block is one request, also between another agent’s', () => {
  const block = (parent, id, output) => ({
    type: 'assistant',
    parent_tool_use_id: parent,
    message: { id, model: 'm', usage: { input_tokens: 10, output_tokens: output } },
  });
  const tally = tallyOf(block('x', '1', 1), block(null, '2', 1), block('x', '1', 7), block('x', '3', 2));
  expect([requestsIn(tally), tally.threads.get('x').tokens]).toEqual([3, 29]);
});

test('a field of an unknown shape loses only itself', () => {
  expect(hostLineIn('{"type":"result","result":{},"api_error_status":429}')).toMatchObject({ api_error_status: 429 });
  expect(['', 'null', '{"type":"res'].map(hostLineIn)).toEqual([undefined, undefined, undefined]);
});

test.for([
  [{ api_error_status: 503 }, undefined, 'transient'],
  [{ api_error: 'connection_failed' }, undefined, 'transient'],
  [{ api_error: 'no_credential' }, undefined, 'fatal'],
  [{ api_error_status: 400 }, 'billing_error', 'fatal'],
  [{ api_error_status: 400 }, 'invalid_request', 'spoilt'],
])('the API error %j named %s is %s', ([fields, error, kind]) => {
  const tally = tallyOf(
    { type: 'system', subtype: 'init' },
    { type: 'assistant', error },
    { type: 'result', terminal_reason: 'api_error', ...fields },
  );
  expect(endingOf(tally, { code: 1, signal: null, stderr: '' }).kind).toBe(kind);
});

test('the wait doubles from one second and stops at a minute', () => {
  expect([0, 1, 5, 6, 5000].map(backoffMs)).toEqual([1000, 2000, 32_000, 60_000, 60_000]);
});

test('a task that starts like a setting stays a task', () => {
  expect(readWords(['x=1 is wrong', 'notify.command=echo hi'], []).value).toEqual({
    task: 'x=1 is wrong',
    layer: { notify: { command: 'echo hi' } },
  });
});
