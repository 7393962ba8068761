import type { Host } from './host.ts';

export type JudgedCalls = {
  /** Await it before the call's command hooks start. `signature` is given when the hook server judges the call. */
  enter(id: string, signature: string | undefined): Promise<void>;
  leave(id: string): void;
};

/**
 * Tells the executables which calls to leave alone. All agents share one variable, MISSION_JUDGED, so its value must be
 * true of every call whose command hooks may be starting:
 *
 * - all were judged: the session's signature, at which the shell in hooks.json returns without starting Node;
 * - some were: their ids, which an executable looks through;
 * - none was: unset, so that a module that fails or unloads leaves every call to the executables.
 */
export function trackJudgedCalls(host: Pick<Host, 'setJudged'>): JudgedCalls {
  const inFlight = new Map<string, string | undefined>();
  let published: string | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  function currentValue(): string | undefined {
    const judged = [...inFlight].filter(([, signature]) => signature);
    return judged.length === inFlight.size ? judged[0]?.[1] : judged.map(([id]) => id).join(' ') || undefined;
  }

  async function write(): Promise<void> {
    const value = currentValue();
    if (value === published) return;
    const { deny } = await host.setJudged(value);
    if (!deny) published = value;
    // A value that was never set costs only a second judgment. One that cannot be changed would let calls through.
    else if (published) throw new Error(deny);
  }

  function publish(): Promise<void> {
    const done = queue.then(write);
    queue = done.catch(() => {});
    return done;
  }

  return {
    enter(id, signature) {
      inFlight.set(id, signature);
      return publish();
    },
    leave(id) {
      inFlight.delete(id);
      void publish();
    },
  };
}
