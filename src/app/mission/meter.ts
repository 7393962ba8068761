import { cutShort } from '../../engine/mission/schedule/endings.ts';
import { type Metered, usedBy } from '../../engine/mission/schedule/metering.ts';
import { isActive, modeOf } from '../../engine/mission/state/lifecycle.ts';
import { moneyLeft } from '../../engine/run/halt.ts';
import type { Ports } from '../ports.ts';
import { transact } from './transact.ts';

/** `stop` are the agents that must end, since maxCostUsd is spent. */
export type Balance = { leftUsd?: number; stop: string[] };

/** Records what the session's requests used. `mission run` keeps to maxCostUsd by itself. */
export async function recordUse(ports: Ports, used: Metered[]): Promise<Balance> {
  const { result } = await transact(ports, (m, record): Balance => {
    if (!isActive(m)) return { stop: [] };
    for (const each of used) record(usedBy(m, each));
    const leftUsd = modeOf(m) === 'interactive' ? moneyLeft(m) : undefined;
    const over = leftUsd !== undefined && leftUsd <= 0 ? m.agents.leases.filter(({ agent }) => agent) : [];
    record(cutShort(over, 'out-of-money'));
    return { leftUsd, stop: over.flatMap(({ agent }) => agent ?? []) };
  });
  return result;
}
