import { limitIn } from '../host/api-error.ts';
import type { UsageLimit } from '../mission/state/spending.ts';
import type { HostLine } from './stream.ts';

const COMMANDS_KEPT = 64;
/** The host's own error messages come as replies of this model. */
const NO_MODEL = '<synthetic>';

/** `last` is the latest reply's id and size: the host prints a reply once for each of its blocks. */
export type Thread = { model?: string; requests: number; tokens: number; last?: { id?: string; tokens: number } };
export type Failure = { thread: string; error: string; text: string; cause?: string; limit?: UsageLimit };
export type Denial = { tool: string; program?: string; agent?: string };

/** What one launch of the host has said so far, in space that does not grow with its output. */
export type Tally = {
  costUsd: number;
  tokens: number;
  /** The exact cost, as of the last turn that ended. */
  reportedUsd: number;
  /** What the session had cost before this launch, by the host's first answer. */
  earlierUsd?: number;
  started: boolean;
  hooked: boolean;
  /** No turn or agent is running, and no notification is on its way. */
  idle: boolean;
  /** By the id of the Agent call, which is also its lease's; the main thread is ''. */
  threads: Map<string, Thread>;
  /** The programs of the latest shell calls, by call. */
  programs: Map<string, string>;
  /** The threads of the agents that are running. */
  agents: Set<string>;
  /** The tasks of the slow commands that someone waits for. */
  commands: Set<string>;
  /** The usage limit that the launch met, if that had yet to reset. */
  limit?: UsageLimit;
  /** The last API error, by the host's name for it. */
  failure?: Failure;
  result?: HostLine;
};

export const newTally = (): Tally => ({
  started: false,
  hooked: false,
  idle: false,
  costUsd: 0,
  reportedUsd: 0,
  tokens: 0,
  threads: new Map(),
  programs: new Map(),
  agents: new Set(),
  commands: new Set(),
});

export const requestsIn = ({ threads }: Tally): number =>
  [...threads.values()].reduce((sum, thread) => sum + thread.requests, 0);

const total = (numbers: number[]): number => numbers.reduce((sum, each) => sum + each, 0);

/** Counts a line in place, and returns what the runner must act on at once. */
export function count(tally: Tally, line: HostLine): { spentUsd?: number; denial?: Denial; failure?: Failure } {
  const { error, parent_tool_use_id: thread = '', tool_use_id: call = '' } = line;
  if (line.type === 'assistant' && error) {
    const text = line.message?.content?.[0]?.text ?? error;
    tally.failure = { thread, error, text, cause: line.api_error, limit: limitIn(line.api_error_params) };
    tally.agents.delete(thread);
    return { failure: tally.failure };
  }
  if (line.type === 'assistant') countReply(tally, thread, line.message);
  countTask(tally, line);
  if (line.type === 'control_response') return countAnswer(tally, line.response?.response?.text ?? '');
  if (line.type === 'result') {
    const models = Object.values(line.model_usage_since_last_result ?? {});
    tally.result = line;
    tally.tokens += total(models.flatMap(({ costUSD: _, ...tokens }) => Object.values(tokens)));
    tally.reportedUsd += total(models.map(({ costUSD }) => costUSD));
    return raiseCost(tally, tally.reportedUsd);
  }
  if (line.subtype === 'session_state_changed') tally.idle = line.state === 'idle';
  if (line.subtype === 'init') tally.started = true;
  if (line.subtype === 'hook_started') tally.hooked = true;
  // A hook's denial is a guard's, and a rule's is the person's own: no flag would lift either.
  if (line.subtype !== 'permission_denied' || ['hook', 'rule'].includes(line.decision_reason_type ?? '')) return {};
  const program = tally.programs.get(call);
  return { denial: { tool: line.tool_name ?? 'a tool', program, agent: line.agent_id } };
}

function countTask({ agents, commands }: Tally, line: HostLine): void {
  const { subtype, tool_use_id: call = '', task_id: task = '' } = line;
  if (subtype === 'task_started' && line.subagent_type) agents.add(call);
  if (subtype === 'task_started' && line.task_type === 'local_bash' && !line.is_backgrounded) commands.add(task);
  if (subtype === 'task_notification') agents.delete(call);
  if (subtype === 'task_notification' || line.patch?.is_backgrounded) commands.delete(task);
}

/** Counts cost as it arises, since a host that is killed reports none. The figure is rounded, so its least value is taken. */
function countAnswer(tally: Tally, text: string): { spentUsd?: number } {
  const [, dollars, decimals = ''] = /^[^\n$]*\$(\d{1,9}\.(\d{1,9}))/.exec(text) ?? [];
  if (!dollars) return {};
  tally.earlierUsd ??= Number(dollars);
  return raiseCost(tally, Number(dollars) - tally.earlierUsd - 10 ** -decimals.length);
}

function raiseCost(tally: Tally, costUsd: number): { spentUsd?: number } {
  const spentUsd = costUsd - tally.costUsd;
  if (spentUsd <= 0) return {};
  tally.costUsd = costUsd;
  return { spentUsd };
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
