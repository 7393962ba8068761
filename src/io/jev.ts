import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod/mini';
import { redact } from '../engine/evidence/redact.ts';
import { type Answer, answerSchema, fits, type JevReply, type Question } from '../engine/judgment/answers.ts';

export type JevRequest = {
  baseUrl: string;
  key: string;
  model: string;
  state: unknown;
  questions: Record<string, Question>;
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

export function jevKey(env: Record<string, string | undefined>): string | undefined {
  return [env.CLAUDE_PLUGIN_OPTION_JEV_API_KEY, env.JEV_API_KEY, env.TYPESAFE_API_KEY]
    .map((key) => key?.trim())
    .find(Boolean);
}

const failure = (cause: Failure['cause'], detail: string): Failure => ({ ok: false, cause, detail });

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Undefined past the cap. */
async function readBody(response: Response, signal: AbortSignal): Promise<string | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const sink = new WritableStream<Uint8Array>({
    write(chunk) {
      size += chunk.length;
      if (size > MAX_BODY_BYTES) throw new RangeError('body too large');
      chunks.push(chunk);
    },
  });
  await response.body?.pipeTo(sink, { signal }).catch((error: unknown) => {
    if (size <= MAX_BODY_BYTES) throw error;
  });
  return size > MAX_BODY_BYTES ? undefined : Buffer.concat(chunks).toString();
}

function retryAfterMs(headers: Headers): number {
  const after = headers.get('retry-after') ?? '';
  return Number(headers.get('retry-after-ms')) || Number(after) * 1000 || Date.parse(after) - Date.now() || 0;
}

function refusal({ status, headers }: Response, body: string): Failure {
  const isJson = parseJson(body) !== undefined;
  const detail = isJson ? `HTTP ${status}: ${body}` : `HTTP ${status}`;
  if (status === 403 && !isJson) return failure('firewall', `${detail}: the firewall refused the content`);
  if (status === 401 || status === 403) return failure('key', detail);
  if (status === 402) return failure('credit', detail);
  if (status < 400) return failure('request', `${detail}: redirects are not followed; check jev.baseUrl`);
  if (status !== 408 && status !== 429 && status < 500) return failure('request', detail);
  return { ...failure('busy', detail), retryAfterMs: retryAfterMs(headers) };
}

function answersIn(text: string, questions: Record<string, Question>): Answered | Failure {
  const body = bodySchema.safeParse(parseJson(text)).data;
  if (!body) return failure('malformed', 'the reply is not JSON with a model and answers');
  const answers: Record<string, Answer> = {};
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
    const response = await fetch(`${request.baseUrl.replace(/\/+$/, '')}/v1/systemone`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${request.key}`,
        'content-type': 'application/json',
        accept: 'application/json',
      },
      body: serialise(request, clean),
      redirect: 'manual',
      signal,
    });
    const body = await readBody(response, signal);
    if (!response.ok) return refusal(response, body ?? '');
    if (body === undefined) return failure('malformed', `the reply is over ${MAX_BODY_BYTES / 1024} KB`);
    return answersIn(body, request.questions);
  } catch (error) {
    if (signal.aborted) return failure('timeout', 'no full reply before the deadline');
    const detail = String((error instanceof Error && error.cause) || error);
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
