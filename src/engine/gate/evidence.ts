import type { CheckResult } from '../checks/check-result.ts';
import type { Parsed } from '../document/parsed.ts';
import type { Event } from '../journal/events.ts';
import type { Change } from '../workspace/change.ts';

/** What the engine found for itself when an agent ended. */
export type Evidence<AgentReply> = {
  claim: Parsed<AgentReply>;
  /** Everything that differs from the tree at dispatch. */
  changes: Change[];
  /** The tree that the results vouch for. */
  tree: string;
  results: CheckResult[];
  /** Another agent could write while the checks ran. */
  busy: boolean;
  flags: string[];
};

export type Fault = { rule: string; reason: string };

/** What code alone makes of a reply: a fault, or the events of accepting it. */
export type Assessment = {
  fault?: Fault;
  /** Identifies the failure, whether the reply admits it or not. */
  signature?: string;
  /** The features that the failure counts against. */
  failing?: string[];
  success: boolean;
  how: string;
  accepted: Event[];
};

export const faulted = (rule: string, reason: string, signature = rule): Assessment => ({
  fault: { rule, reason },
  signature,
  success: false,
  how: `refused (${rule})`,
  accepted: [],
});

export const signatureOf = (failed: CheckResult[]): string =>
  failed
    .map((result) => result.signature)
    .sort()
    .join('+');
