import * as z from 'zod/mini';

export const KINDS = ['work', 'decision', 'checkpoint', 'group'] as const;

const featureSchema = z.object({
  id: z.string(),
  description: z.string(),
  dependencies: z.array(z.string()),
  kind: z.enum(KINDS),
  doneWhen: z.optional(z.string()),
  check: z.optional(z.string()),
  files: z.optional(z.array(z.string())),
  /** The ids of the task's statements that it delivers. */
  covers: z.optional(z.array(z.string())),
  milestone: z.optional(z.string()),
  /** Behaviour stays as it is. */
  refactor: z.optional(z.boolean()),
  loop: z.optional(z.object({ maxIterations: z.number(), until: z.string() })),
  onFail: z.optional(z.string()),
  sideEffect: z.optional(z.boolean()),
  dynamic: z.optional(z.boolean()),
  question: z.optional(z.string()),
  routes: z.optional(z.record(z.string(), z.object({ when: z.optional(z.string()), to: z.array(z.string()) }))),
  minConfidence: z.optional(z.number()),
  /** The parent waits for this feature, which starts only when the parent's dependencies allow. */
  parent: z.optional(z.string()),
});
export type FeatureSpec = z.infer<typeof featureSchema>;

/** A plan after `readPlan`, as the journal holds it: flat, in written order, with includes unfolded. */
export const planSchema = z.object({
  goal: z.optional(z.string()),
  version: z.optional(z.string()),
  checks: z.array(z.string()),
  /** Tests that failed at the baseline and are not this mission's to mend. */
  knownFailures: z.optional(z.array(z.string())),
  /** The ids of the statements that are background, or hold for every feature. */
  general: z.optional(z.array(z.string())),
  /** For every brief. */
  notes: z.optional(z.array(z.string())),
  /** Commands that prepare a fresh clone, and that start the product. */
  setup: z.optional(z.string()),
  start: z.optional(z.string()),
  features: z.array(featureSchema),
});
export type Plan = z.infer<typeof planSchema>;

/** Every distinct command that the plan has as a check. */
export function checksOf(plan: Plan): string[] {
  const commands = [...plan.checks, ...plan.features.flatMap((feature) => [feature.check, feature.loop?.until])];
  return [...new Set(commands.filter((command) => command !== undefined))];
}

/** Every command that needs approval. */
export const commandsIn = (plan: Plan): string[] => [
  ...new Set([...checksOf(plan), ...[plan.setup, plan.start].filter((command) => command !== undefined)]),
];

/** The features that run only when another one fails. */
export function handlersOf(features: readonly FeatureSpec[]): Set<string> {
  return new Set(features.flatMap((feature) => feature.onFail ?? []));
}

export function routeTargetsOf(feature: FeatureSpec): string[] {
  return Object.values(feature.routes ?? {}).flatMap((route) => route.to);
}
