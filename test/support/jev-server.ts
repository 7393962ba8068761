import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { JevQuestion } from '../../src/engine/jev/answers.ts';

// biome-ignore lint/suspicious/noExplicitAny: tests reach into whatever state was sent
export type JevBody = { model: string; state: any; questions: Record<string, JevQuestion> };
export type SeenRequest = JevBody & { headers: IncomingHttpHeaders; method?: string; path?: string };

type Shorthand = number | string | { choice: string; confidence?: number };
export type JevScript =
  | { answers: Record<string, Shorthand> }
  | { status: number; body?: unknown; headers?: Record<string, string> }
  | { stall: true }
  | undefined;

function answer(id: string, question: JevQuestion, given: Shorthand | undefined) {
  if (question.type === 'noul') return { type: 'noul', noul: given ?? (id === 'phase_done' ? 0.9 : 0.05) };
  const peakedAt = (labels: string[], peak: unknown, share: number) =>
    Object.fromEntries(labels.map((label) => [label, label === peak ? share : (1 - share) / (labels.length - 1)]));
  if (question.type === 'choice') {
    const { choice, confidence = 0.9 } = typeof given === 'object' ? given : { choice: given ?? 'unclear' };
    const probabilities = peakedAt(Object.keys(question.criteria), choice, confidence);
    return { type: 'choice', choice, confidence, probabilities };
  }
  const score = Number(given ?? (question.criteria.length - 1) / 2);
  const legend = { ...question.criteria };
  const probabilities = peakedAt(Object.keys(legend), String(Math.round(score)), 0.9);
  return { type: 'score', score, confidence: 0.9, legend, probabilities };
}

/** A scripted Jev on loopback. `n` counts requests from 0. Questions that the script leaves out get calm answers. */
export async function jevServer(respond?: (body: JevBody, n: number) => JevScript | Promise<JevScript>) {
  const requests: SeenRequest[] = [];
  const server = createServer(async (request, response) => {
    const body = (await json(request).catch(() => undefined)) as JevBody | undefined;
    if (!body) return void response.writeHead(400).end();
    const n = requests.push({ ...body, headers: request.headers, method: request.method, path: request.url }) - 1;
    const script = (await respond?.(body, n)) ?? { answers: {} };
    response.setHeader('content-type', 'application/json').setHeader('x-typesafe-request-id', `req_${n}`);

    if ('stall' in script) return void response.write('{"model":');
    if ('status' in script) {
      const text =
        typeof script.body === 'string' ? script.body : JSON.stringify(script.body ?? { detail: 'scripted' });
      return void response.writeHead(script.status, script.headers).end(text);
    }
    const answers = Object.fromEntries(
      Object.entries(body.questions).map(([id, question]) => [id, answer(id, question, script.answers[id])]),
    );
    response.end(JSON.stringify({ model: 'jev-scripted', answers, usage: { input_tokens: 400, output_tokens: 20 } }));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close: () =>
      new Promise<void>((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
