import type { LiveView } from '../views/live.ts';
import type { Host } from './host.ts';
import { type Link, openLink } from './link.ts';
import type { Timer } from './mods-api.ts';
import { timersOn } from './timers.ts';

const TICK_MS = 1000;
const MAX_STARTS = 4;

/** The child, with what every hook payload of its session holds. `signature` is what hooks.json compares with. */
export type Held = { link: Link; signature: string; base: { session_id: string } & Record<string, unknown> };

export type Keeper = {
  held(): Held | undefined;
  view(): LiveView | undefined;
  /** Holds a child exactly while the session has a marker, and brings the view up to date. */
  sync(): Promise<void>;
  /** Ends the child and forgets the session. */
  reset(): void;
};

async function hold(host: Host, session: string): Promise<Held> {
  const [env, { transcriptPath, agentType }] = await Promise.all([host.hookEnv(), host.info()]);
  return {
    link: await openLink(host, env),
    // A nested `claude` inherits the variable, and may even resume this session, but has a process of its own.
    signature: `${env.CLAUDE_PID}:${session}`,
    base: {
      hook_event_name: 'PreToolUse',
      session_id: session,
      transcript_path: transcriptPath,
      agent_type: agentType,
    },
  };
}

/** `isSeen` says whether anything draws the view: a headless session never pays for one. */
export function keeperOn(host: Host, isSeen: () => boolean): Keeper {
  const liftTimers = timersOn(host);
  let held: Held | undefined;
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

  function release(): void {
    held?.link.close();
    ticker?.cancel();
    [held, ticker, starts] = [undefined, undefined, 0];
  }

  /** Without a child the module learns of no secrets, so the executables must withhold them. */
  async function sayWhoWithholds(): Promise<void> {
    const signature = held?.link.isAlive() ? held.signature : undefined;
    if (signature !== withholds) await host.setWithholds(signature);
    withholds = signature;
  }

  async function refresh(): Promise<void> {
    if (held && isSeen()) show(await held.link.ask('view', null));
  }

  async function step(): Promise<void> {
    const session = await host.session();
    if (held && held.base.session_id !== session) release();
    const onMission = await host.hasMarker(session);
    await liftTimers(onMission);
    if (!onMission) return refresh().finally(release);
    ticker ??= host.every(TICK_MS, tick);
    if (!held?.link.isAlive() && starts++ < MAX_STARTS) held = await hold(host, session);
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
    // Outside the queue, which may itself be waiting on a child that hangs.
    held?.link.isAlive();
    void sync();
  }

  return {
    held: () => held,
    view: () => view,
    sync,
    reset() {
      release();
      show(undefined);
    },
  };
}
