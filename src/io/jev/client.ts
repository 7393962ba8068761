import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod/mini';
import { answerSchema, fits, type JevAnswer, type JevQuestion, type JevReply } from '../../engine/jev/answers.ts';
import { redact } from '../../engine/secrets/redact.ts';
import { VERSION } from '../../engine/version.ts';

export type JevRequest = {
  baseUrl: string;
  key: string;
  model: string;
  state: unknown;
  questions: Record<string, JevQuestion>;
  secrets: readonly string[];
  deadlineMs?: number;
};

type Answered = Omit<Extract<JevReply, { ok: true }>, 'ms'>;
type Failure = Omit<Extract<JevReply, { ok: false }>, 'ms'> & { retryAfterMs?: number };

const MAX_BODY_BYTES = 256 * 1024;
const MAX_DETAIL = 300;
const BACKOFF_MS = [150, 400];
/** About Jev's median latency: a retry with less time than this would only end in a timeout. */
const ROUND_TRIP_MS = 300;

const tokenCount = z.nullish(z.number());
const bodySchema = z.object({
  model: z.string(),
  answers: z.record(z.string(), z.unknown()),
  usage: z.nullish(z.object({ input_tokens: tokenCount, output_tokens: tokenCount })),
});

const failure = (cause: Failure['cause'], detail: string): Failure => ({ ok: false, cause, detail });

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `body` is undefined past the cap. */
type Response = { status: number; headers: IncomingHttpHeaders; body?: string };

/** Not `fetch`: loading it and compiling its parser would cost a hook more than all its other work. */
async function post(url: URL, key: string, body: string, signal: AbortSignal): Promise<Response> {
  const { request } = url.protocol === 'http:' ? await import('node:http') : await import('node:https');
  const proxy = process.env.https_proxy || process.env.HTTPS_PROXY;
  // Plain HTTP is for loopback alone, and a proxy would read the key.
  const agent = proxy && url.protocol === 'https:' && (await import('./proxy.ts')).tunnelTo(url, proxy, signal);
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const headers = {
      authorization: `Bearer ${key}`,
      'content-type': 'application/json',
      accept: 'application/json',
      'user-agent': `mission/${VERSION}`,
    };
    request(url, { method: 'POST', headers, signal, agent: agent || false }, resolve)
      .on('error', reject)
      // The agent passes a proxy's refusal on as if it were Jev's, and a 403 would then be blamed on the key.
      .on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
        if (statusCode !== 200) reject(new Error(`the proxy answered HTTP ${statusCode}; check HTTPS_PROXY`));
      })
      .end(body);
  });
  const head = { status: response.statusCode ?? 0, headers: response.headers };
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) return head;
    chunks.push(chunk);
  }
  return { ...head, body: Buffer.concat(chunks).toString() };
}

function retryAfterMs(headers: IncomingHttpHeaders): number {
  const after = headers['retry-after'] ?? '';
  return Number(headers['retry-after-ms']) || Number(after) * 1000 || Date.parse(after) - Date.now() || 0;
}

function refusal({ status, headers, body = '' }: Response): Failure {
  const isJson = parseJson(body) !== undefined;
  const detail = isJson ? `HTTP ${status}: ${body}` : `HTTP ${status}`;
  if (status === 403 && !isJson) return failure('firewall', `${detail}: the firewall refused the content`);
  if (status === 401 || status === 403) return failure('key', detail);
  if (status === 402) return failure('credit', detail);
  if (status < 400) return failure('request', `${detail}: redirects are not followed; check jev.baseUrl`);
  if (status !== 408 && status !== 429 && status < 500) return failure('request', detail);
  return { ...failure('busy', detail), retryAfterMs: retryAfterMs(headers) };
}

function answersIn(text: string, questions: Record<string, JevQuestion>): Answered | Failure {
  const body = bodySchema.safeParse(parseJson(text)).data;
  if (!body) return failure('malformed', 'the reply is not JSON with a model and answers');
  const answers: Record<string, JevAnswer> = {};
  for (const [id, question] of Object.entries(questions)) {
    const answer = answerSchema.safeParse(body.answers[id]).data;
    if (answer && fits(answer, question)) answers[id] = answer;
  }
  if (Object.keys(answers).length === 0) return failure('malformed', 'the reply answers none of the questions');
  const { input_tokens: input, output_tokens: output } = body.usage ?? {};
  return { ok: true, model: body.model, answers, tokens: input == null ? null : input + (output ?? 0) };
}

type Clean = (text: string) => string;

/** Strings are cleaned one by one, since masking the finished JSON could break it. */
function serialise({ model, state, questions }: JevRequest, clean: Clean): string {
  return JSON.stringify({ model, state, questions }, (_, value: unknown) => {
    if (typeof value === 'string') return clean(value);
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [clean(name), inner]));
  });
}

async function attempt(request: JevRequest, clean: Clean, signal: AbortSignal): Promise<Answered | Failure> {
  if (!/^[!-~]+$/.test(request.key)) {
    return failure('key', 'the key is empty, or holds a space, a line break or a non-ASCII character; set it again');
  }
  try {
    const url = new URL(`${request.baseUrl.replace(/\/+$/, '')}/v1/systemone`);
    const response = await post(url, request.key, serialise(request, clean), signal);
    const { status, body } = response;
    if (status >= 300) return refusal(response);
    if (body === undefined) return failure('malformed', `the reply is over ${MAX_BODY_BYTES / 1024} KB`);
    return answersIn(body, request.questions);
  } catch (error) {
    if (signal.aborted) return failure('timeout', 'no full reply before the deadline');
    // A name with several addresses fails as one error that holds the others.
    const detail = String(error instanceof AggregateError ? error.errors[0] : error);
    return { ...failure('network', detail), retryAfterMs: 0 };
  }
}

/** One batched request, retries included, within one deadline. Every failure is a value. */
export async function askJev(request: JevRequest): Promise<JevReply> {
  const { deadlineMs = 3000 } = request;
  const started = performance.now();
  const elapsed = (): number => Math.round(performance.now() - started);
  const secrets = [request.key, ...request.secrets];
  const clean: Clean = (text) => redact(text, secrets).toWellFormed();
  const reported: Clean = (text) =>
    clean(text)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .slice(0, MAX_DETAIL)
      .toWellFormed();
  const signal = AbortSignal.timeout(Math.max(0, Math.ceil(deadlineMs)));

  let result = await attempt(request, clean, signal);
  for (const backoff of BACKOFF_MS) {
    if (result.ok || result.retryAfterMs === undefined) break;
    const wait = Math.max(backoff, result.retryAfterMs);
    if (elapsed() + wait + ROUND_TRIP_MS > deadlineMs) break;
    await sleep(wait);
    result = await attempt(request, clean, signal);
  }
  if (result.ok) return { ...result, model: reported(result.model), ms: elapsed() };
  return { ok: false, cause: result.cause, detail: reported(result.detail), ms: elapsed() };
}
