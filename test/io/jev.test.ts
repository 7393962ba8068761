import { existsSync, readFileSync } from 'node:fs';
import { TypeSafeClient } from '@typesafe-ai/sdk';
import { describe, expect, onTestFinished, test } from 'vitest';
import { jevReplySchema } from '../../src/engine/jev/answers.ts';
import { askJev } from '../../src/io/jev/client.ts';
import { jevKey } from '../../src/io/jev/key.ts';
import { jevServer } from '../support/jev-server.ts';

const KEY = 'a-made-up-key';
const questions = {
  stuck: { type: 'noul', instructions: 'Stuck?', criteria: { true: 'Repeats', false: 'Moves on' } },
  next_action: { type: 'choice', instructions: 'What next?', criteria: { debug: 'Find the cause', unclear: null } },
  progress: { type: 'score', instructions: 'How far?', criteria: ['none', 'some', 'all'] },
};

async function serve(respond) {
  const server = await jevServer(respond);
  onTestFinished(server.close);
  return server;
}

async function ask(respond, overrides = {}) {
  const { url, requests } = await serve(respond);
  const request = { baseUrl: url, key: KEY, model: 'jev-latest', state: { goal: 'g' }, questions, secrets: [] };
  const reply = await askJev({ ...request, deadlineMs: 30_000, ...overrides });
  expect(jevReplySchema.parse(reply)).toEqual(reply);
  return { reply, requests };
}

test('the key comes from the plugin option first, and a blank one is no key', () => {
  expect(jevKey({ CLAUDE_PLUGIN_OPTION_JEV_API_KEY: 'a', JEV_API_KEY: 'b' })).toBe('a');
  expect(jevKey({ CLAUDE_PLUGIN_OPTION_JEV_API_KEY: '', JEV_API_KEY: 'b\n', TYPESAFE_API_KEY: 'c' })).toBe('b');
  expect(jevKey({ TYPESAFE_API_KEY: 'c' })).toBe('c');
  expect(jevKey({ JEV_API_KEY: ' ' })).toBeUndefined();
});

test('answers of all three types come back', async () => {
  const { reply } = await ask(() => ({ answers: { stuck: 0.9, next_action: 'debug', progress: 2 } }));
  expect(reply).toMatchObject({
    ok: true,
    tokens: 420,
    answers: { stuck: { noul: 0.9 }, next_action: { choice: 'debug', confidence: 0.9 }, progress: { score: 2 } },
  });
});

test("our request is the official SDK's", async () => {
  const { url, requests } = await serve();
  const [model, state] = ['jev-latest', { goal: 'g', checks: [1, null] }];
  await new TypeSafeClient({ apiKey: KEY, baseURL: `${url}/api/` }).systemOne({ model, state, questions });
  await askJev({ baseUrl: `${url}/api/`, key: KEY, model, state, questions, secrets: [], deadlineMs: 30_000 });
  const [theirs, ours] = requests.map(({ headers, ...rest }) => ({
    ...rest,
    headers: [headers.authorization, headers['content-type'], headers.accept],
  }));
  expect(ours).toEqual(theirs);
  expect(ours.path).toBe('/api/v1/systemone');
});

test.each([
  [400, { detail: { error_type: 'max_tokens_exceeded' } }, 'request', 1],
  [401, { detail: 'wrong' }, 'key', 1],
  [402, { detail: 'empty' }, 'credit', 1],
  [403, { detail: 'none' }, 'key', 1],
  [403, '<html>Blocked</html>', 'firewall', 1],
  [422, { detail: [{ msg: 'required' }] }, 'request', 1],
  ...[408, 429, 500, 503, 529].map((status) => [status, '', 'busy', 3]),
])('status %i with %j has the cause %s after %i tries', async (status, body, cause, tries) => {
  const { reply, requests } = await ask(() => ({ status, body }));
  expect(reply).toMatchObject({ ok: false, cause, detail: expect.stringContaining(`HTTP ${status}`) });
  expect(requests).toHaveLength(tries);
});

test('a busy service is asked again', async () => {
  const { reply } = await ask((_, n) => (n === 0 ? { status: 429, headers: { 'retry-after-ms': '10' } } : undefined));
  expect(reply.ok).toBe(true);
});

test.each([{ 'retry-after': '60' }, { 'retry-after-ms': '60000' }, { 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' }])(
  'there is no retry when %j is past the deadline',
  async (headers) => {
    const { reply, requests } = await ask(() => ({ status: 429, headers }));
    expect([reply.cause, requests.length]).toEqual(['busy', 1]);
  },
);

test.each([
  ['a stalled body', () => ({ stall: true })],
  ['silence', () => new Promise(() => {})],
])('%s ends at the deadline', async (_, respond) => {
  expect((await ask(respond, { deadlineMs: 500 })).reply.cause).toBe('timeout');
});

test.each([
  ['not JSON', '{"model":'],
  ['null', 'null'],
  ['without answers', { model: 'm', answers: {} }],
  ['out of range', { model: 'm', answers: { stuck: { type: 'noul', noul: 7 } } }],
  ['huge', { model: 'm'.repeat(1 << 20), answers: { stuck: { type: 'noul', noul: 1 } } }],
])('a reply that is %s is malformed', async (_, body) => {
  expect((await ask(() => ({ status: 200, body }))).reply.cause).toBe('malformed');
});

test('a refusal, an unoffered choice or an unasked answer is dropped, and the rest stand', async () => {
  const stuck = { type: 'noul', noul: 0.1 };
  const invented = { type: 'choice', choice: 'constructor', confidence: 1, probabilities: {} };
  const answers = { stuck, extra: stuck, progress: { type: 'refusal' }, next_action: invented };
  const { reply } = await ask(() => ({ status: 200, body: { model: 'm', answers, usage: { input_tokens: null } } }));
  expect([reply.answers, reply.tokens]).toEqual([{ stuck }, null]);
});

test('a redirect is not followed', async () => {
  const elsewhere = await serve();
  const { reply } = await ask(() => ({ status: 307, headers: { location: elsewhere.url } }));
  expect([reply.cause, elsewhere.requests]).toEqual(['request', []]);
});

test('a server that has gone away, or an address that is none, is a network failure', async () => {
  const gone = await jevServer();
  await gone.close();
  for (const baseUrl of [gone.url, 'no address'])
    expect((await ask(undefined, { baseUrl })).reply.cause).toBe('network');
});

test('a key with a newline is neither sent nor repeated', async () => {
  const { reply, requests } = await ask(undefined, { key: 'first-half\nsecond-half' });
  expect([reply.cause, requests]).toEqual(['key', []]);
  expect(reply.detail).not.toContain('half');
});

test('secrets and broken characters are neither sent nor reported', async () => {
  const secret = 'open "sesame"';
  const { reply, requests } = await ask(() => ({ status: 422, body: { detail: `${KEY} ${secret}` } }), {
    secrets: [secret],
    state: { [secret]: [`${KEY} \ud83d`] },
    questions: { q: { type: 'noul', instructions: `Is ${secret} right?` } },
  });
  expect(requests[0].state).toEqual({ '[redacted]': ['[redacted] \ufffd'] });
  expect(requests[0].questions.q.instructions).toBe('Is [redacted] right?');
  expect(reply.detail).toBe('HTTP 422: {"detail":"[redacted] [redacted]"}');
});

const RECORDED = new URL('../../../shared/jev-recorded/', import.meta.url);

describe.runIf(existsSync(RECORDED))('bodies recorded from the live service', () => {
  const recorded = (name) => readFileSync(new URL(`${name}.json`, RECORDED), 'utf8');

  test('a reply of three types is read whole', async () => {
    const body = recorded('200-three-types');
    const { reply } = await ask(() => ({ status: 200, body }), JSON.parse(recorded('200-three-types.request')));
    expect(Object.keys(reply.answers)).toHaveLength(3);
    expect(JSON.parse(body).answers).toMatchObject(reply.answers);
  });

  test.each([
    ['200-box-jev-1.14', 'malformed'],
    ['400-bare-noul', 'request'],
    ['400-max-tokens', 'request'],
    ['400-unknown-model', 'request'],
    ['401-invalid-key', 'key'],
    ['403-no-key', 'key'],
    ['422-missing-criteria', 'request'],
    ['529-overloaded', 'busy'],
  ])('%s has the cause %s', async (name, cause) => {
    const { reply } = await ask(() => ({ status: Number.parseInt(name, 10), body: recorded(name) }));
    expect(reply.cause).toBe(cause);
  });
});
