import type { HostLine } from './stream.ts';

const COMMANDS_KEPT = 64;
/** The host's own error messages come as replies of this model. */
const NO_MODEL = '<synthetic>';

/** `last` is the latest reply's id and size: the host prints a reply once for each of its blocks. */
export type Thread = { model?: string; requests: number; tokens: number; last?: { id?: string; tokens: number } };
export type Spending = { costUsd: number; tokens: number };
export type Failure = { thread: string; error: string; text: string };
export type Denial = { tool: string; program?: string; agent?: string };

/** What one launch of the host has said so far, in space that does not grow with its output. */
export type Tally = Spending & {
  started: boolean;
  hooked: boolean;
  /** By the id of the Agent call, which is also its lease's; the main thread is ''. */
  threads: Map<string, Thread>;
  /** The programs of the latest shell calls, by call. */
  programs: Map<string, string>;
  /** The threads of the agents that are running. */
  agents: Set<string>;
  /** The last API error, by the host's name for it. */
  failure?: Failure;
  result?: HostLine;
};

export const newTally = (): Tally => ({
  started: false,
  hooked: false,
  costUsd: 0,
  tokens: 0,
  threads: new Map(),
  programs: new Map(),
  agents: new Set(),
});

export const requestsIn = ({ threads }: Tally): number =>
  [...threads.values()].reduce((sum, thread) => sum + thread.requests, 0);

const total = (numbers: number[]): number => numbers.reduce((sum, each) => sum + each, 0);

/** Counts a line in place, and returns what the runner must act on at once. */
export function count(tally: Tally, line: HostLine): { spent?: Spending; denial?: Denial; failure?: Failure } {
  const { error, parent_tool_use_id: thread = '', tool_use_id: call = '' } = line;
  if (line.type === 'assistant' && error) {
    tally.failure = { thread, error, text: line.message?.content?.[0]?.text ?? error };
    tally.agents.delete(thread);
    return { failure: tally.failure };
  }
  if (line.type === 'assistant') countReply(tally, thread, line.message);
  if (line.subtype === 'task_started' && line.subagent_type) tally.agents.add(call);
  if (line.subtype === 'task_notification') tally.agents.delete(call);
  if (line.type === 'result') {
    const models = Object.values(line.model_usage_since_last_result ?? {});
    const spent = {
      costUsd: total(models.map(({ costUSD }) => costUSD)),
      tokens: total(models.flatMap(({ costUSD: _, ...tokens }) => Object.values(tokens))),
    };
    Object.assign(tally, { result: line, costUsd: tally.costUsd + spent.costUsd, tokens: tally.tokens + spent.tokens });
    return spent.tokens ? { spent } : {};
  }
  if (line.subtype === 'init') tally.started = true;
  if (line.subtype === 'hook_started') tally.hooked = true;
  // A hook's denial is a guard's, and a rule's is the person's own: no flag would lift either.
  if (line.subtype !== 'permission_denied' || ['hook', 'rule'].includes(line.decision_reason_type ?? '')) return {};
  const program = tally.programs.get(call);
  return { denial: { tool: line.tool_name ?? 'a tool', program, agent: line.agent_id } };
}

function countReply(tally: Tally, parent: string, message: HostLine['message']): void {
  if (!message || message.model === NO_MODEL) return;
  const thread = tally.threads.get(parent) ?? { requests: 0, tokens: 0 };
  const repeated = thread.last?.id === message.id ? thread.last : undefined;
  const tokens = total(Object.values(message.usage ?? {}));
  tally.threads.set(parent, {
    model: message.model,
    requests: thread.requests + (repeated ? 0 : 1),
    tokens: thread.tokens + tokens - (repeated?.tokens ?? 0),
    last: { id: message.id, tokens },
  });
  for (const { id, input } of message.content ?? []) {
    const program = /^\s*([\w./-]{1,60})(?:\s|$)/.exec(input?.command ?? '')?.[1];
    if (id && program) tally.programs.set(id, program);
  }
  for (const id of tally.programs.keys()) if (tally.programs.size > COMMANDS_KEPT) tally.programs.delete(id);
}
