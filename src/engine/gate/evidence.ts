import type { CheckResult } from '../checks/check-result.ts';
import type { Parsed } from '../document/parsed.ts';
import type { Event } from '../journal/events.ts';
import type { Acceptance } from '../journal/run-outcome.ts';
import type { Examination } from '../proof/examination.ts';
import type { Change } from '../workspace/change.ts';

/** What the engine found for itself when an agent ended. */
export type Evidence<AgentReply> = {
  claim: Parsed<AgentReply>;
  /** Everything that differs from the tree at dispatch. */
  changes: Change[];
  /** The tree that the results vouch for. */
  tree: string;
  results: CheckResult[];
  /** A worker's own checks that fail only because their tests do not exist yet. */
  awaiting?: string[];
  /** Another agent could write while the checks ran. */
  busy: boolean;
  /** Empty unless the reply would be accepted, and claims some work. */
  examinations: Examination[];
};

export type Fault = {
  rule: 'no-handoff' | 'no-report' | 'outside-area' | 'checks-failing' | 'blocking-issues' | 'unproven';
  reason: string;
  /** The keys of the gaps that it tells of. */
  raised?: string[];
};

/** What code alone makes of a reply: a fault, or the events of accepting it. */
export type Assessment = {
  /** Identifies the failure, whether the reply admits it or not. */
  signature?: string;
  /** The features that the failure counts against. */
  failing?: string[];
} & ({ fault: Fault } | { fault?: undefined; outcome: Acceptance; events: Event[] });

/** The reply says that the work is done, and code found nothing against that. */
export const isSuccess = (assessment: Assessment): boolean =>
  !assessment.fault && (assessment.outcome === 'handed-off' || assessment.outcome === 'pass');

/** The reply would be accepted, and claims work that can be examined. */
export const claimsWork = (assessment: Assessment): boolean =>
  isSuccess(assessment) || (!assessment.fault && ['needs-tests', 'checks-deferred'].includes(assessment.outcome));

export const faulted = (rule: Fault['rule'], reason: string, signature: string = rule): Assessment => ({
  fault: { rule, reason },
  signature,
});

export const signatureOf = (failed: CheckResult[]): string =>
  failed
    .map((result) => result.signature)
    .sort()
    .join('+');
