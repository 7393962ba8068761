import type { Host } from './host.ts';
import type { Child } from './mods-api.ts';
import type { Exchanges, Response, Topic } from './protocol.ts';

/** The host gives a hook ten seconds, and the call must still reach an executable within them. */
const ANSWER_TIMEOUT_MS = 5000;

/** Left to itself, V8 lets garbage pile up in a process that lives this long. */
export const hookServerCommand = (root: string): string[] => [
  'node',
  '--optimize-for-size',
  `${root}/dist/hook-server.cjs`,
];

export type Connection = {
  /** Never rejects: a server that is dead, or cannot take the request, gives no answer. */
  ask<T extends Topic>(topic: T, body: Exchanges[T]['asks']): Promise<Exchanges[T]['gets'] | undefined>;
  /** Ends a server that has left a request waiting too long. */
  isAlive(): boolean;
  close(): void;
};

/** The lines of JSON that a child prints. */
export async function* linesFrom<Line>(host: Pick<Host, 'read'>, child: Child): AsyncGenerator<Line> {
  let unfinished = '';
  for (let piece = await host.read(child); 'text' in piece; piece = await host.read(child)) {
    if (piece.stream !== 'stdout') continue;
    const lines = (unfinished + piece.text).split('\n');
    unfinished = lines.pop() ?? '';
    for (const line of lines) yield JSON.parse(line);
  }
}

/** Starts a hook server. */
export async function connect(
  host: Pick<Host, 'open' | 'send' | 'read' | 'close'>,
  env: Record<string, string>,
): Promise<Connection> {
  const child = await host.open(hookServerCommand(env.CLAUDE_PLUGIN_ROOT ?? ''), env);
  const waiting = new Map<number, { since: number; resolve: (body: never) => void }>();
  let sent = 0;
  let alive = true;

  function settle({ id, body }: Response): void {
    waiting.get(id)?.resolve(body as never);
    waiting.delete(id);
  }

  function close(): void {
    // The token of a child that has exited is spent, and closing it may be refused.
    if (alive) host.close(child).catch(() => {});
    alive = false;
    for (const id of waiting.keys()) settle({ id });
  }

  async function listen(): Promise<void> {
    for await (const response of linesFrom<Response>(host, child)) settle(response);
  }

  listen().then(close, close);
  return {
    ask: (topic, body) =>
      new Promise((resolve) => {
        if (!alive) return resolve(undefined);
        const id = ++sent;
        waiting.set(id, { since: Date.now(), resolve });
        host.send(child, `${JSON.stringify({ id, topic, body })}\n`).catch(() => settle({ id }));
      }),
    isAlive() {
      const [oldest] = waiting.values();
      if (oldest && Date.now() - oldest.since > ANSWER_TIMEOUT_MS) close();
      return alive;
    },
    close,
  };
}
