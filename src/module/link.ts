import type { Host } from './host.ts';
import type { Exchanges, Response, Topic } from './protocol.ts';

/** The host gives a hook ten seconds, and the call must still reach an executable within them. */
const PATIENCE_MS = 5000;

/** Left to itself, V8 lets garbage pile up in a process that lives this long. */
export const childCommand = (root: string): string[] => ['node', '--optimize-for-size', `${root}/dist/resident.cjs`];

export type Link = {
  /** Never rejects: a child that is dead, or cannot take the request, gives no answer. */
  ask<T extends Topic>(topic: T, body: Exchanges[T]['asks']): Promise<Exchanges[T]['gets'] | undefined>;
  /** Ends a child that has left a request waiting too long. */
  isAlive(): boolean;
  close(): void;
};

export async function openLink(
  host: Pick<Host, 'open' | 'send' | 'read' | 'close'>,
  env: Record<string, string>,
): Promise<Link> {
  const child = await host.open(childCommand(env.CLAUDE_PLUGIN_ROOT ?? ''), env);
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
    let unfinished = '';
    for (let piece = await host.read(child); 'text' in piece; piece = await host.read(child)) {
      if (piece.stream !== 'stdout') continue;
      const lines = (unfinished + piece.text).split('\n');
      unfinished = lines.pop() ?? '';
      for (const line of lines) settle(JSON.parse(line));
    }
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
      if (oldest && Date.now() - oldest.since > PATIENCE_MS) close();
      return alive;
    },
    close,
  };
}
