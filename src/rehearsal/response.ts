import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { MessageReply, Reply } from './replies.ts';
import type { ApiRequest } from './request.ts';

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

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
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

function stream(response: ServerResponse, message: ReturnType<typeof messageOf>): void {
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
    send('content_block_delta', { index, delta });
    send('content_block_stop', { index });
  }
  send('message_delta', { delta: { stop_reason: message.stop_reason }, usage: message.usage });
  send('message_stop');
  response.end();
}

/** Writes a reply as the Messages API would. */
export function respond(response: ServerResponse, request: ApiRequest, reply: Reply): void {
  if (reply.kind === 'hang') return;
  if (reply.kind === 'error') {
    const error = { type: ERROR_TYPES[reply.status] ?? 'api_error', message: reply.message };
    sendJson(response, reply.status, { type: 'error', error });
  } else if (request.stream) stream(response, messageOf(request.model, reply));
  else sendJson(response, 200, messageOf(request.model, reply));
}
