/** What a use case tells the host. `src/hooks/output.ts` spells it for each event. */
export type Reply = {
  permission?: { decision: 'allow' | 'ask' | 'deny'; reason: string };
  /** Replaces the tool call's input. */
  input?: Record<string, unknown>;
  /** Replaces the tool's result. */
  output?: unknown;
  /** For the model. At a Stop it continues the turn. */
  context?: string;
  /** For the person. */
  banner?: string;
  /** Sends an agent back, or answers a command in place of the model. */
  block?: string;
  /** Ends the turn or the agent. */
  halt?: string;
};

export const guardText = (rule: string, reason: string): string => `[MISSION GUARD] ${rule}: ${reason}`;

export const denial = (rule: string, reason: string): Reply => ({
  permission: { decision: 'deny', reason: guardText(rule, reason) },
});

export const IN_PLAN_MODE: Reply = denial(
  'plan-mode',
  'The session is in plan mode, where nothing can be written. End your turn with "NEEDS HUMAN: leave plan mode (shift+tab), then say continue".',
);
