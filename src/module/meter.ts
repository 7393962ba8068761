import type { Metered } from '../engine/mission/schedule/metering.ts';
import type { Host } from './host.ts';
import type { StepUsage } from './mods-api.ts';
import type { Session } from './session.ts';

/** A journal's line for every request would hold up the tool call that follows it. */
const EVERY_MS = 10_000;

export type Meter = {
  /** Call it before each request, so that what the session spent before the mission is left out. */
  open(): Promise<void>;
  count(agent: string | undefined, usage: StepUsage): Promise<void>;
  /** Has all that was counted recorded. */
  flush(): Promise<void>;
};

/** The host prices only the whole session, so each request is given what that has risen by. */
export function meterOn(
  host: Host,
  session: Pick<Session, 'server'>,
  stopAgent: (agent: string) => Promise<unknown>,
): Meter {
  let unrecorded = new Map<string | undefined, Metered>();
  let ledger: { server: unknown; usd: number } | undefined;
  let leftUsd: number | undefined;
  let timer: { cancel(): void } | undefined;

  async function flush(): Promise<void> {
    timer?.cancel();
    const used = [...unrecorded.values()];
    [unrecorded, timer] = [new Map(), undefined];
    const answer = used.length ? await session.server()?.connection.ask('used', used) : undefined;
    if (!answer) return;
    leftUsd = answer.leftUsd;
    await Promise.allSettled(answer.stop.map(stopAgent));
  }

  return {
    flush,
    async open() {
      const server = session.server();
      if (ledger?.server !== server) ledger = { server, usd: await host.costUsd() };
    },
    async count(agent, usage) {
      const usd = await host.costUsd();
      if (!ledger) return;
      const sum = unrecorded.get(agent) ?? { agent, requests: 0, tokens: 0, costUsd: 0 };
      const costUsd = Math.max(0, usd - ledger.usd);
      const { model, input_tokens, output_tokens, cache_read_input_tokens, cache_creation_input_tokens } = usage;
      const tokens = input_tokens + output_tokens + cache_read_input_tokens + cache_creation_input_tokens;
      ledger.usd += costUsd;
      unrecorded.set(agent, {
        agent,
        model,
        requests: sum.requests + 1,
        tokens: sum.tokens + tokens,
        costUsd: sum.costUsd + costUsd,
      });
      if (leftUsd !== undefined) leftUsd -= costUsd;
      if (leftUsd !== undefined && leftUsd <= 0) return flush();
      timer ??= host.after(EVERY_MS, () => void flush());
    },
  };
}
