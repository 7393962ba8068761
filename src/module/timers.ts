import { LIFTED_STALL_MS, LIFTED_WAIT_MS } from '../engine/host/timers.ts';
import type { Host, Variable } from './host.ts';

/** Returns a switch that gives a variable `value` while it is on, and puts back the person's own afterwards. */
function override({ get, set }: Variable, value: string): (on: boolean) => Promise<void> {
  let own: { value: string | undefined } | undefined;
  return async (on) => {
    if (on === !!own) return;
    const before = own;
    own = on ? { value: await get() } : undefined;
    await set(before ? before.value : value);
  };
}

/** The host's two ten-minute timers: on an agent that shows no progress, and on `claude -p`'s wait for its agents. */
export function timersOn(host: Host): (lifted: boolean) => Promise<unknown> {
  const timers = [override(host.stallTimeout, LIFTED_STALL_MS), override(host.waitCeiling, LIFTED_WAIT_MS)];
  return (lifted) => Promise.all(timers.map((timer) => timer(lifted)));
}
