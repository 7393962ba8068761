import * as z from 'zod/mini';
import { checkResultSchema } from '../checks/check-result.ts';
import { closesSchema, requirementSchema, statementSchema } from '../contract/schemas.ts';
import { surveySchema } from '../ecosystems/survey.ts';
import { assertionSchema, changedTestSchema, issueSchema } from '../gate/replies.ts';
import { ESCALATIONS, receiptSchema } from '../jev/receipt.ts';
import { AGENT_ROLES, JOB_NAMES } from '../mission/jobs.ts';
import { planSchema } from '../plan/plan.ts';
import { featureProofSchema } from '../proof/feature-proof.ts';
import { gapSchema } from '../proof/gap.ts';
import { layerSchema, pinnedSchema } from '../settings/settings.ts';
import { changeSchema } from '../workspace/change.ts';
import { runOutcomeSchema } from './run-outcome.ts';

/** Raise it with any change to an event, and add the step from the old shape to `upgrade.ts`. */
export const JOURNAL_VERSION = 5;

const text = z.string();
const names = z.array(text);
const changes = z.array(changeSchema);
const maybe = z.optional;
// These two reach git's command line and a folder's name, and a journal may come from a stranger's repository.
const tree = text.check(z.regex(/^\w{1,64}$/));
const missionId = text.check(z.regex(/^\w[\w-]{0,63}$/));

const questionSchema = z.object({
  kind: z.enum([
    'model',
    'budget',
    'no-progress',
    'consent',
    'critical',
    'not-mine',
    'checkpoint',
    'decision',
    'loop',
    'stuck',
    'side-effect',
    'branch',
    'output',
    'unusable-check',
    'old-failures',
  ]),
  feature: maybe(text),
  text,
  /** When present, only one of these closes the question. */
  options: maybe(names),
  commands: maybe(names),
  /** The commands would run outside the person's sandbox. */
  sandbox: maybe(z.boolean()),
  branch: maybe(text),
  paths: maybe(names),
});

const grantSchema = z.object({
  id: text,
  role: z.enum(AGENT_ROLES),
  job: z.enum(JOB_NAMES),
  features: names,
  tree,
  model: text,
  closes: maybe(closesSchema),
  /** The engine started it in the orchestrator's session, so the orchestrator hears nothing of it. */
  byEngine: maybe(z.boolean()),
});

const failureSchema = z.object({ signature: text, tree, streak: z.number() });

/** A planned check that no agent could make pass. `detail` is the missing program, or what the check printed. */
const checkFaultSchema = z.object({ command: text, kind: z.enum(['no-command', 'watches', 'too-slow']), detail: text });

const usageSchema = z.object({
  model: maybe(text),
  tokens: maybe(z.number()),
  requests: maybe(z.number()),
  costUsd: maybe(z.number()),
});

const reportedSchema = z.object({
  features: names,
  job: grantSchema.shape.job,
  verdict: z.enum(['PASS', 'FAIL']),
  summary: text,
  assertions: z.array(assertionSchema),
  issues: z.array(issueSchema),
  requirements: maybe(z.array(requirementSchema)),
  changedTests: maybe(z.array(changedTestSchema)),
  notes: maybe(names),
  changes,
  tree,
});

const driver = {
  owner: text,
  /** The host's process: after /clear it is all that links the new session to the old. */
  hostPid: maybe(text),
  mode: z.enum(['interactive', 'supervised', 'direct']),
};

const event = <T extends string, S extends z.core.$ZodLooseShape>(type: T, shape: S) =>
  z.object({ type: z.literal(type), ...shape });

export const eventSchema = z.discriminatedUnion('type', [
  event('started', { id: missionId, task: text, tree, settings: pinnedSchema, own: layerSchema, ...driver }),
  event('numbered', { statements: z.array(statementSchema) }),
  event('resumed', { renew: z.boolean(), ...driver }),
  event('exited', {}),
  event('finished', { tree }),
  event('configured', { settings: pinnedSchema, own: layerSchema }),
  event('proposed', { id: text, plan: planSchema, commands: names, concerns: names, sandbox: maybe(z.boolean()) }),
  event('planned', { plan: planSchema, file: maybe(text) }),
  event('leased', { grant: grantSchema }),
  event('bound', { lease: text, agent: text, background: z.boolean() }),
  // With no lease it is the orchestrator's, or with `mission run` the whole session's.
  event('used', { lease: maybe(text), usage: usageSchema }),
  // An agent's part of a cost that `used` has for the whole session.
  event('cost-shared', { lease: text, costUsd: z.number() }),
  // `changes` are the agent's own, and `tree` is the one that it left. Without `changes`, no gate saw its reply.
  event('released', { lease: text, outcome: runOutcomeSchema, changes: maybe(changes), tree: maybe(tree) }),
  event('notified', { agents: names }),
  event('mods-found', { on: z.boolean() }),
  event('start-refused', { reason: text }),
  // The orchestrator was given an account of the engine's runs.
  event('told', {}),
  // The orchestrator ended its turn to wait for an agent that it dispatched.
  event('result-due', {}),
  // `keepsPass`: only output has changed since the PASS. Earlier formats said that of the last accounted tree: `onlyOutput`.
  event('observed', { tree, changes, onlyOutput: maybe(z.boolean()), keepsPass: maybe(z.boolean()) }),
  // `tree` is the one that the results vouch for: `after` if the checks left only output behind, else `before`.
  event('checked', {
    before: tree,
    tree,
    after: tree,
    made: changes,
    results: z.array(checkResultSchema),
    baseline: maybe(z.boolean()),
  }),
  // The project's usual test commands that the plan lacks.
  event('suites-found', { added: names, unapproved: names }),
  event('baseline-running', { command: text }),
  // The plan's checks were looked over, or some ran for the first time.
  event('vetted', { faults: z.array(checkFaultSchema) }),
  // A run outside the project's folder, such as one that is meant to fail. It says nothing about the project.
  event('checked-elsewhere', { tree, results: z.array(checkResultSchema) }),
  // Changes that the person made through Mission itself, for which no agent answers.
  event('person-changed', { changes }),
  // What a formatter alone changed, for which no agent answers.
  event('formatted', { changes }),
  event('surveyed', { tree, survey: surveySchema }),
  event('attached', { file: text }),
  event('judged', { receipt: receiptSchema }),
  event('failure-noted', { feature: text, failure: failureSchema }),
  // `raised` are the keys of the gaps that the agent was told of.
  event('sent-back', { lease: text, reason: text, byJev: z.boolean(), raised: maybe(names) }),
  event('examined', {
    topic: text,
    features: maybe(names),
    gaps: z.array(gapSchema),
    // All the earlier tests that are now changed with a reason.
    changedTests: maybe(z.array(z.extend(changedTestSchema, { feature: maybe(text) }))),
  }),
  event('proved', { feature: text, proof: featureProofSchema }),
  event('handed-off', {
    feature: text,
    summary: text,
    status: z.enum(['done', 'needs-tests', 'blocked']),
    filesChanged: names,
    testsNeeded: names,
    notes: maybe(names),
    tree,
  }),
  event('implemented', { feature: text, extraChecks: names, deferred: names }),
  event('iterated', { feature: text, reason: text }),
  event('reported', { report: reportedSchema }),
  event('completed', { feature: text }),
  event('failed', {
    feature: text,
    reason: text,
    extraChecks: names,
    alone: maybe(z.boolean()),
    issues: maybe(z.array(issueSchema)),
  }),
  // `unfinished`: its worker left files half written, which fail a check that other workers share.
  event('reopened', { feature: text, cause: z.enum(['regression', 'unfinished']), reason: text, extraChecks: names }),
  event('requeued', { feature: text }),
  event('skipped', { features: names, why: z.enum(['branch', 'person']) }),
  event('routed', { feature: text, route: text }),
  event('escalated', { feature: text, to: z.enum(ESCALATIONS) }),
  event('advised', { features: names, text }),
  event('flagged', { feature: maybe(text), text }),
  // A flag that the person is also shown at once.
  event('alerted', { feature: maybe(text), text }),
  // The account is out of use until then; a time already past lifts the limit. `lease` is a dispatch that it cut short.
  event('limited', { name: text, until: z.number(), lease: maybe(text) }),
  event('route-unclear', { feature: text }),
  event('asked', { question: questionSchema }),
  // Only an answer that approves renews the budgets.
  event('answered', { text, approves: z.boolean() }),
  // Words about the open question that do not close it.
  event('remarked', { text }),
  event('on-branch', { branch: text }),
  event('output-found', { paths: names }),
  event('withdrawn', { kind: questionSchema.shape.kind, feature: maybe(text) }),
  // `held`, here and below: the engine starts no agent until the person says to go on.
  event('spoke', { text: maybe(text), held: maybe(z.boolean()) }),
  event('turn-ended', { paused: z.boolean(), waiting: maybe(z.boolean()), held: maybe(z.boolean()) }),
  event('task-refused', { task: text }),
  event('stop-refused', { reason: text, streak: z.number(), byJev: z.boolean() }),
]);

export const entrySchema = z.object({
  v: z.literal(JOURNAL_VERSION),
  at: z.number(),
  events: z.array(eventSchema),
});

export type Event = z.infer<typeof eventSchema>;
export type EventOf<T extends Event['type']> = Extract<Event, { type: T }>;
export type Entry = z.infer<typeof entrySchema>;
export type Question = z.infer<typeof questionSchema>;
export type Grant = z.infer<typeof grantSchema>;
export type Failure = z.infer<typeof failureSchema>;
export type CheckFault = z.infer<typeof checkFaultSchema>;
export type Usage = z.infer<typeof usageSchema>;
export type Reported = z.infer<typeof reportedSchema>;
export type Driver = Pick<EventOf<'started'>, 'owner' | 'hostPid' | 'mode'>;
