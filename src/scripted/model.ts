import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { Cast, Part } from './cast.ts';
import { director, type Origin } from './director.ts';
import { type Reply, say } from './replies.ts';
import { type ApiRequest, type Heard, heardIn, isChore } from './request.ts';
import { respond, sendJson } from './response.ts';

/** One request of an actor. `at` is on the clock of `performance.now()`; `reply` is missing while the actor thinks. */
export type Exchange = Heard & Part & Origin & { attempt: number; at: number; reply?: Reply };

export type ScriptedModel = {
  url: string;
  requests: Exchange[];
  /** The host's own requests, such as titles and summaries. */
  chores: Heard[];
  /** Aborted with the first error that an actor throws. */
  failure: AbortSignal;
  close: () => void;
};

const STOCK_ANSWER = say('<summary>A scripted conversation.</summary>');

/** A Messages API on loopback whose answers come from the cast. */
export async function startModel(cast: Cast, onExchange?: (exchange: Exchange) => void): Promise<ScriptedModel> {
  const conversationOf = director(cast);
  const requests: Exchange[] = [];
  const chores: Heard[] = [];
  const failure = new AbortController();

  async function replyTo(heard: Heard, origin: Origin): Promise<Reply> {
    if (isChore(heard)) {
      chores.push(heard);
      return STOCK_ANSWER;
    }
    const { answer, ...part } = conversationOf(origin, heard);
    const exchange: Exchange = { ...heard, ...part, ...origin, at: performance.now() };
    requests.push(exchange);
    exchange.reply = await answer(heard);
    onExchange?.(exchange);
    return exchange.reply;
  }

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = incoming.url?.split('?')[0];
    if (path === '/v1/messages/count_tokens') return sendJson(response, 200, { input_tokens: 10 });
    if (path !== '/v1/messages') return sendJson(response, 404, {});
    const request = (await json(incoming)) as ApiRequest;
    const agentId = incoming.headers['x-claude-code-agent-id']?.toString();
    const sessionId = incoming.headers['x-claude-code-session-id']?.toString();
    await respond(response, request, await replyTo(heardIn(request), { agentId, sessionId }));
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error: unknown) => {
      // A host that is killed in mid-request is no fault of an actor.
      if (incoming.complete) failure.abort(error);
      sendJson(response, 400, { type: 'error', error: { type: 'invalid_request_error', message: String(error) } });
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    chores,
    failure: failure.signal,
    close: () => server.close().closeAllConnections(),
  };
}
