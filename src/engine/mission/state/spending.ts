import { wasAsked } from '../../jev/receipt.ts';
import type { Event, EventOf } from '../../journal/events.ts';
import type { Agents } from './agents.ts';
import { runOf } from './agents.ts';
import type { Conversation } from './conversation.ts';
import { closesQuestion, renewsBudgets } from './conversation.ts';

/** The account is out of use until then. */
export type UsageLimit = { name: string; until: number };

/** What counts against the budgets: all that has been used since a person last let the mission go on. */
export type Spent = { since: number; steps: number; blocks: number; jevCalls: number; costUsd: number };

export type Spending = {
  spent: Spent;
  totalUsd: number;
  /** Its cost is what the agents' leaves of the total. */
  orchestrator: { model?: string; requests: number; tokens: number };
  limit?: UsageLimit;
};

const unspent = (since: number): Spent => ({ since, steps: 0, blocks: 0, jevCalls: 0, costUsd: 0 });

export const noSpending = (at: number): Spending => ({
  spent: unspent(at),
  totalUsd: 0,
  orchestrator: { requests: 0, tokens: 0 },
});

type Context = { spending: Spending; agents: Agents; conversation: Conversation };

export function evolveSpending(m: Context, event: Event, at: number): void {
  const { spending, conversation } = m;
  if (spending.limit && spending.limit.until <= at) setLimit(spending, spending.limit, at);
  if (renewsBudgets(conversation, event)) {
    spending.spent = unspent(at);
    spending.limit = undefined;
    return;
  }
  const { spent } = spending;
  switch (event.type) {
    case 'leased':
      spent.steps += 1;
      return;
    case 'stop-refused':
      spent.blocks += 1;
      return;
    case 'judged':
      if (wasAsked(event.receipt.jev)) spent.jevCalls += 1;
      return;
    case 'used':
      addUsage(spending, event);
      return;
    case 'limited': {
      setLimit(spending, event, at);
      // The runner and two hooks may each report the same dispatch.
      const run = runOf(m, event.lease);
      if (run && !run.limited) spent.steps = Math.max(0, spent.steps - 1);
      return;
    }
    case 'answered':
      // The wait for the person is on no budget.
      if (closesQuestion(conversation, event))
        spent.since += at - Math.min(at, Math.max(conversation.askedAt ?? at, spent.since));
      return;
  }
}

function addUsage(spending: Spending, { lease, usage }: EventOf<'used'>): void {
  const { model, requests = 0, tokens = 0, costUsd = 0 } = usage;
  const own = spending.orchestrator;
  if (lease === undefined)
    spending.orchestrator = {
      model: model ?? own.model,
      requests: own.requests + requests,
      tokens: own.tokens + tokens,
    };
  spending.spent.costUsd += costUsd;
  spending.totalUsd += costUsd;
}

/** The wait is on no budget: the clock's start moves on by as much, and back again if the limit ends early. */
function setLimit(spending: Spending, { name, until }: UsageLimit, at: number): void {
  spending.spent.since += Math.max(until, at) - (spending.limit?.until ?? at);
  spending.limit = until > at ? { name, until } : undefined;
}
