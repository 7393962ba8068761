import * as z from 'zod/mini';

/** The agent's reply passed its gate. */
const ACCEPTED = [
  'handed-off',
  'needs-tests',
  'checks-deferred',
  'iterated',
  'blocked',
  'wrote-tests',
  'pass',
  'fail',
  'pass-set-aside',
  'advised',
  'planned',
] as const;

/** No gate judged the agent, or it never heard the gate's answer. */
const INTERRUPTED = [
  'dispatch-failed',
  'never-started',
  'failed-to-run',
  'no-reply',
  'killed',
  'turn-limit',
  'usage-limit',
  'out-of-money',
  'session-ended',
  'run-stopped',
  'mission-exited',
  'branch-switched',
  'checks-unapproved',
  'refused-too-late',
] as const;

export const runOutcomeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum([...ACCEPTED, ...INTERRUPTED]) }),
  // It was sent back as often as it may be, the last time under this rule.
  z.object({ kind: z.literal('gave-up'), rule: z.string() }),
  // An older journal's words for an ending that has no kind of its own.
  z.object({ kind: z.literal('other'), text: z.string() }),
]);

/** How one agent's run ended. `views/outcomes.ts` has the words. */
export type RunOutcome = z.infer<typeof runOutcomeSchema>;
export type Acceptance = (typeof ACCEPTED)[number];
export type Interruption = (typeof INTERRUPTED)[number];
