import type { Receipt } from '../../engine/jev/receipt.ts';
import type { Entry } from '../../engine/journal/events.ts';
import type { Change } from '../../engine/workspace/change.ts';
import { actionText } from '../outcomes.ts';

/** What the report needs from the journal, and the folded mission does not keep. */
export type Ledger = {
  lastAt: number;
  receipts: ({ at: number } & Pick<Receipt, 'gate' | 'features' | 'jev' | 'policy' | 'action'>)[];
  leases: { id: string; changes: Change[]; failed: boolean }[];
  refusals: { lease: string; reason: string }[];
  waits: { from: number; to?: number }[];
};

export const emptyLedger = (): Ledger => ({ lastAt: 0, receipts: [], leases: [], refusals: [], waits: [] });

export function enter(ledger: Ledger, { at, events }: Entry, isWaiting: boolean): void {
  ledger.lastAt = at;
  const failed = events.some(({ type }) => type === 'failed' || type === 'iterated');
  for (const event of events) {
    if (event.type === 'judged') {
      const { gate, features, jev, policy } = event.receipt;
      ledger.receipts.push({ at, gate, features, jev, policy, action: actionText(event.receipt) });
    } else if (event.type === 'released')
      // A lease that ends without changes was cut short: no gate saw its agent's reply.
      ledger.leases.push({ id: event.lease, changes: event.changes ?? [], failed: failed || !event.changes });
    else if (event.type === 'sent-back') ledger.refusals.push({ lease: event.lease, reason: event.reason });
  }
  const wait = ledger.waits.at(-1);
  if (wait && wait.to === undefined) wait.to = isWaiting ? undefined : at;
  else if (isWaiting) ledger.waits.push({ from: at });
}

/** Each item under every key that it has. */
export function grouped<Item>(items: Item[], keysOf: (item: Item) => string[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items)
    for (const key of keysOf(item)) {
      const group = groups.get(key);
      if (group) group.push(item);
      else groups.set(key, [item]);
    }
  return groups;
}
