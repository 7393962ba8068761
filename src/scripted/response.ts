import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { MessageReply, Reply } from './replies.ts';
import type { ApiRequest } from './request.ts';

const DRIP_MS = 200;
const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

// Unique across launches, or `--resume` pairs results with the wrong calls.
const newId = (prefix: string): string => `${prefix}_${randomUUID().replaceAll('-', '')}`;

export function sendJson(response: ServerResponse, status: number, body: unknown, headers: object = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

function messageOf(model: string, { text, calls, inputTokens = 10 }: MessageReply) {
  return {
    id: newId('msg'),
    type: 'message',
    role: 'assistant',
    model,
    content: [
      ...(text ? [{ type: 'text' as const, text }] : []),
      ...calls.map((call) => ({ type: 'tool_use' as const, id: newId('toolu'), ...call })),
    ],
    stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn',
    usage: { input_tokens: inputTokens, output_tokens: 5 },
  };
}

async function stream(response: ServerResponse, message: ReturnType<typeof messageOf>, ms = 0): Promise<void> {
  const send = (type: string, data: object = {}): boolean =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send('message_start', { message: { ...message, content: [], stop_reason: null } });
  for (const [index, block] of message.content.entries()) {
    const [empty, delta] =
      block.type === 'text'
        ? [{ text: '' }, { type: 'text_delta', text: block.text }]
        : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
    send('content_block_start', { index, content_block: { ...block, ...empty } });
    // Leading spaces change neither a text's sense nor a call's JSON.
    const drip = { ...delta, [block.type === 'text' ? 'text' : 'partial_json']: ' ' };
    for (let left = index ? 0 : ms; left > 0 && !response.destroyed; left -= DRIP_MS) {
      send('content_block_delta', { index, delta: drip });
      await sleep(DRIP_MS);
    }
    send('content_block_delta', { index, delta });
    send('content_block_stop', { index });
  }
  send('message_delta', { delta: { stop_reason: message.stop_reason }, usage: message.usage });
  send('message_stop');
  response.end();
}

/** Writes a reply as the Messages API would. */
export async function respond(response: ServerResponse, request: ApiRequest, reply: Reply): Promise<void> {
  if (reply.kind === 'hang') return;
  if (reply.kind === 'error') {
    const error = { type: ERROR_TYPES[reply.status] ?? 'api_error', message: reply.message };
    sendJson(response, reply.status, { type: 'error', error }, reply.headers);
  } else if (request.stream) await stream(response, messageOf(request.model, reply), reply.streamMs);
  else sendJson(response, 200, messageOf(request.model, reply));
}
