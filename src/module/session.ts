import type { LiveView } from '../views/live.ts';
import { type Connection, connect } from './connection.ts';
import type { Host } from './host.ts';
import type { Timer } from './mods-api.ts';
import { timersOn } from './timers.ts';

const TICK_MS = 1000;
const MAX_STARTS = 4;

/** `base` is what every hook payload of its session holds. `signature` is what hooks.json compares with. */
export type HookServer = {
  connection: Connection;
  signature: string;
  base: { session_id: string } & Record<string, unknown>;
};

/** What the module keeps for the current session. */
export type Session = {
  server(): HookServer | undefined;
  view(): LiveView | undefined;
  /** Runs a hook server exactly while the session has a marker, and brings the view up to date. */
  sync(): Promise<void>;
  /** Ends the hook server and forgets the session. */
  reset(): void;
};

async function startServer(host: Host, sessionId: string): Promise<HookServer> {
  const [env, { transcriptPath, agentType }] = await Promise.all([host.hookEnv(), host.info()]);
  return {
    connection: await connect(host, env),
    // A nested `claude` inherits the variable, and may even resume this session, but has a process of its own.
    signature: `${env.CLAUDE_PID}:${sessionId}`,
    base: {
      hook_event_name: 'PreToolUse',
      session_id: sessionId,
      transcript_path: transcriptPath,
      agent_type: agentType,
    },
  };
}

/** `isSeen` says whether anything draws the view: a headless session never pays for one. */
export function trackSession(host: Host, isSeen: () => boolean): Session {
  const liftTimers = timersOn(host);
  let server: HookServer | undefined;
  let view: LiveView | undefined;
  let ticker: Timer | undefined;
  let withholds: string | undefined;
  let starts = 0;
  let queue = Promise.resolve();

  function show(next: LiveView | undefined): void {
    if (JSON.stringify(next) === JSON.stringify(view)) return;
    if (next?.need && next.need !== view?.need) host.toast(`Mission needs you: ${next.need}`);
    if (view && next?.alert && next.alert !== view.alert) host.toast(next.alert);
    view = next;
    host.redraw();
  }

  function stopServer(): void {
    server?.connection.close();
    ticker?.cancel();
    [server, ticker, starts] = [undefined, undefined, 0];
  }

  /** Without a hook server the module learns of no secrets, so the executables must withhold them. */
  async function sayWhoWithholds(): Promise<void> {
    const signature = server?.connection.isAlive() ? server.signature : undefined;
    if (signature !== withholds) await host.setWithholds(signature);
    withholds = signature;
  }

  async function refresh(): Promise<void> {
    if (server && isSeen()) show(await server.connection.ask('view', null));
  }

  async function step(): Promise<void> {
    const sessionId = await host.session();
    if (server && server.base.session_id !== sessionId) stopServer();
    const onMission = await host.hasMarker(sessionId);
    await liftTimers(onMission);
    if (!onMission) return refresh().finally(stopServer);
    ticker ??= host.every(TICK_MS, tick);
    if (!server?.connection.isAlive() && starts++ < MAX_STARTS) server = await startServer(host, sessionId);
    await refresh();
  }

  function sync(): Promise<void> {
    // Whatever fails here, the executables go on judging.
    queue = queue
      .then(step)
      .finally(sayWhoWithholds)
      .catch(() => {});
    return queue;
  }

  function tick(): void {
    // Outside the queue, which may itself be waiting on a server that hangs.
    server?.connection.isAlive();
    void sync();
  }

  return {
    server: () => server,
    view: () => view,
    sync,
    reset() {
      stopServer();
      show(undefined);
    },
  };
}
