import * as z from 'zod/mini';
import { jevReplySchema } from './answers.ts';

const band = z.object({ act: z.number(), note: z.number() });

const policySchema = z.object({
  mode: z.enum(['enforce', 'warn', 'observe', 'off']),
  thresholds: z.object({
    phaseDone: band,
    claimsDone: band,
    stuck: band,
    offGoal: band,
    risk: band,
    injection: band,
    choice: band,
  }),
});

/** Jev's reply, or why it was not asked. */
const opinionSchema = z.union([
  jevReplySchema,
  z.object({ ok: z.literal(false), cause: z.literal('not-asked'), detail: z.string() }),
]);

/** What follows when a feature keeps failing the same way: an adviser, a new worker, a new plan or the person. */
export const ESCALATIONS = ['debug', 'retry', 'replan', 'ask'] as const;

const gateFactsSchema = z.object({
  /** The rule of the code's own that refuses this reply or stop. */
  fault: z.optional(z.string()),
  /** The reply claims success, so Jev's doubts apply to it. */
  success: z.boolean(),
  /** Something failed, whether the reply admits it or not. */
  failure: z.boolean(),
  /** The failure has the signature and the tree of the one before. */
  repeat: z.boolean(),
  streak: z.number(),
  refusalsLeft: z.number(),
  jevSpent: z.boolean(),
  /** How repeated failure could be escalated now, in the code's own order. Empty once it has been. */
  escalations: z.array(z.enum(ESCALATIONS)),
});

const routeFactsSchema = z.object({ routes: z.array(z.string()), minConfidence: z.optional(z.number()) });

const outcomeSchema = z.object({
  rule: z.string(),
  /** At a gate: `accept`, `refuse` or `give-up`. At a decision: the route. At a screening: what the caller got. */
  action: z.string(),
  falseClaim: z.optional(z.literal(true)),
  next: z.optional(z.enum(['change-approach', ...ESCALATIONS])),
  /** The answers that call for caution and moved nothing. */
  noted: z.optional(z.array(z.string())),
});

const common = {
  features: z.array(z.string()),
  /** The state that was sent to Jev. */
  digest: z.optional(z.unknown()),
  jev: opinionSchema,
  policy: policySchema,
  ...outcomeSchema.shape,
};

export const receiptSchema = z.discriminatedUnion('gate', [
  z.object({ gate: z.enum(['handoff', 'report', 'stop', 'task']), facts: gateFactsSchema, ...common }),
  z.object({ gate: z.literal('decision'), facts: routeFactsSchema, ...common }),
  z.object({ gate: z.enum(['pre-tool', 'injection']), facts: z.object({ tool: z.string() }), ...common }),
]);

export type Policy = z.infer<typeof policySchema>;
export type Opinion = z.infer<typeof opinionSchema>;
export type GateFacts = z.infer<typeof gateFactsSchema>;
export type RouteFacts = z.infer<typeof routeFactsSchema>;
export type Escalation = (typeof ESCALATIONS)[number];
export type Receipt = z.infer<typeof receiptSchema>;

/** What came of consulting Jev, with the settings that apply to it. */
export type Consultation = Pick<Receipt, 'digest' | 'jev' | 'policy'>;

/** What was decided. `views/outcomes.ts` has the words. */
export type GateOutcome = z.infer<typeof outcomeSchema>;

export const outcomeIn = ({ rule, action, falseClaim, next, noted }: GateOutcome): GateOutcome => ({
  rule,
  action,
  falseClaim,
  next,
  noted,
});

export const wasAsked = (jev: Opinion): boolean => jev.ok || jev.cause !== 'not-asked';

/** A screening is of one command or one tool's result, and says nothing about the mission's progress. */
export const isScreening = ({ gate }: Receipt): boolean => gate === 'pre-tool' || gate === 'injection';
