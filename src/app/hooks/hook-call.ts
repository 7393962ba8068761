import type { Call } from '../../engine/host/caller.ts';
import type { Env } from '../../io/project.ts';

/** What every hook event says about where it comes from. */
export type HookCall = Call & {
  env: Env;
  cwd: string;
  transcript?: string;
  model?: string;
  bypass: boolean;
  /** The session is in plan mode, where Claude Code lets nothing be written. */
  planMode?: boolean;
};

export type ToolCall = HookCall & { tool: string; input: Record<string, unknown>; id: string };

export type AgentToolResult = {
  status?: string;
  agentId?: string;
  resolvedModel?: string;
  totalTokens?: number;
  turnLimit?: unknown;
};
export type ToolResult = ToolCall & { failed: boolean; response: unknown; agentResult: AgentToolResult };
