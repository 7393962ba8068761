import type { Statement } from '../../contract/schemas.ts';
import type { Event } from '../../journal/events.ts';

/** What the person asked for. A mission of an earlier release has no statements. */
export type Contract = { statements: Statement[] };

export const noContract = (): Contract => ({ statements: [] });

export function evolveContract({ contract }: { contract: Contract }, event: Event): void {
  if (event.type === 'numbered') contract.statements = event.statements;
}
