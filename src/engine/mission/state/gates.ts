import type { GateOutcome } from '../../jev/receipt.ts';
import { isScreening, outcomeIn } from '../../jev/receipt.ts';
import type { Event } from '../../journal/events.ts';
import type { Conversation } from './conversation.ts';
import { closesQuestion, renewsBudgets } from './conversation.ts';
import type { Workspace } from './workspace.ts';

/** What the gates remember, so that none refuses for ever. */
export type Gates = {
  /** Stops refused since the last progress, and those running that Jev called stuck. */
  stalls: number;
  stuckStops: number;
  /** The tree on which Jev's word alone last refused a stop. */
  doubtedTree?: string;
  /** The host's tasks whose completion was refused, which happens once each. */
  refusedTasks: string[];
  lastRefusal?: string;
  last?: { gate: string; outcome: GateOutcome };
};

const PROGRESS = new Set<Event['type']>(['planned', 'handed-off', 'reported', 'failed', 'advised', 'routed']);

export const noGates = (): Gates => ({ stalls: 0, stuckStops: 0, refusedTasks: [] });

type Context = { gates: Gates; conversation: Conversation; workspace: Workspace };

export function evolveGates({ gates, conversation, workspace }: Context, event: Event): void {
  if (PROGRESS.has(event.type) || closesQuestion(conversation, event)) gates.stalls = 0;
  if (renewsBudgets(conversation, event)) gates.stalls = gates.stuckStops = 0;
  switch (event.type) {
    case 'judged':
      if (!isScreening(event.receipt)) gates.last = { gate: event.receipt.gate, outcome: outcomeIn(event.receipt) };
      return;
    case 'sent-back':
      gates.lastRefusal = event.reason;
      return;
    case 'stop-refused':
      gates.stalls += 1;
      gates.stuckStops = event.streak;
      gates.lastRefusal = event.reason;
      if (event.byJev) gates.doubtedTree = workspace.tree;
      return;
    case 'task-refused':
      gates.refusedTasks.push(event.task);
      return;
    case 'leased':
    case 'finished':
      gates.lastRefusal = undefined;
      return;
  }
}
