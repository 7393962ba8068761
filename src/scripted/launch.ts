import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { start } from '../io/process/spawn.ts';
import { eventIn, type HostEvent, systemMessageIn } from './events.ts';
import { type HostOptions, hostArgs, hostEnv } from './host.ts';
import type { Exchange, ScriptedModel } from './model.ts';

export type LaunchOptions = HostOptions & {
  /** Without one, the session stays open for `send` until `end`. */
  prompt?: string;
  timeoutMs?: number;
  onEvent?: (event: HostEvent) => void;
};

export type Run = {
  code: number | null;
  stderr: string;
  home: string;
  sessionId?: string;
  events: HostEvent[];
  /** The last `result` event. */
  result?: HostEvent;
  systemMessages: string[];
  /** This launch's requests, also when the model has served others. */
  requests: Exchange[];
  requestsOf: (actor: string) => Exchange[];
  heard: (actor: string) => string;
};

export type Launch = {
  events: HostEvent[];
  send: (prompt: string) => void;
  end: () => void;
  kill: (signal?: NodeJS.Signals) => void;
  /** Rejects when an actor throws or the time runs out. */
  done: Promise<Run>;
};

const HEADLESS = ['-p', '--output-format', 'stream-json', '--verbose', '--include-hook-events'];

function recordOf(events: HostEvent[], requests: Exchange[]): Omit<Run, 'code' | 'stderr' | 'home'> {
  const requestsOf = (actor: string): Exchange[] => requests.filter((request) => request.actor === actor);
  return {
    events,
    sessionId: events.findLast((event) => event.session_id)?.session_id,
    result: events.findLast((event) => event.type === 'result'),
    systemMessages: events.flatMap((event) => systemMessageIn(event) ?? []),
    requests,
    requestsOf,
    heard: (actor) =>
      requestsOf(actor)
        .map((request) => request.text)
        .join('\n'),
  };
}

/** Starts the real Claude Code, headless, against a model that the caller keeps. */
export function launch(model: ScriptedModel, options: LaunchOptions): Launch {
  const { binary, cwd, home, env, prompt, timeoutMs = 150_000, onEvent } = options;
  const input = prompt === undefined ? ['--input-format', 'stream-json'] : [];
  const earlier = model.requests.length;
  const child = start(binary, [...HEADLESS, ...input, ...hostArgs(options)], {
    cwd,
    env: hostEnv(model.url, home, env),
  });
  if (prompt !== undefined) child.stdin.end(prompt);

  const events: HostEvent[] = [];
  createInterface({ input: child.stdout }).on('line', (line) => {
    const event = eventIn(line);
    if (!event) return;
    events.push(event);
    onEvent?.(event);
  });

  const kill = (signal: NodeJS.Signals = 'SIGKILL'): void => void child.kill(signal);

  async function finish(): Promise<Run> {
    const deadline = AbortSignal.timeout(timeoutMs);
    for (const signal of [deadline, model.failure]) signal.addEventListener('abort', () => kill());
    const [[code], stderr] = await Promise.all([once(child, 'close'), text(child.stderr)]);
    model.failure.throwIfAborted();
    if (deadline.aborted) {
      const last = model.requests.at(-1);
      const place = last ? `${last.actor} last heard:\n${last.text.slice(-1000)}` : 'It made no request.';
      throw new Error(`Claude Code still ran after ${timeoutMs} ms. ${place}\n${stderr}`);
    }
    return { code, stderr, home, ...recordOf(events, model.requests.slice(earlier)) };
  }

  return {
    events,
    send: (content) => child.stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`),
    end: () => child.stdin.end(),
    kill,
    done: finish(),
  };
}
