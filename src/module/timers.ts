import { LIFTED } from '../engine/host/timers.ts';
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

/** Returns a switch that lifts the host's timers. */
export function timersOn(host: Host): (lifted: boolean) => Promise<unknown> {
  const timers = [
    override(host.stallTimeout, LIFTED.CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS),
    override(host.waitCeiling, LIFTED.CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS),
  ];
  return (lifted) => Promise.all(timers.map((timer) => timer(lifted)));
}
