import * as z from 'zod/mini';
import type { Place } from '../document/problems.ts';
import { layerSchema, type SettingsLayer } from '../settings/settings.ts';
import { KINDS } from './plan.ts';

export const MAX_FEATURES = 5000;

export const prose = z.string().check(z.trim(), z.minLength(1));
export const reference = z.string().check(z.trim(), z.normalize('NFC'), z.minLength(1), z.maxLength(1000));
export const command = prose.check(
  z.maxLength(8000),
  z.refine((text) => !text.includes('\0'), 'a command cannot hold a NUL character. Remove it.'),
);
export const iterations = z.int().check(z.gte(1));
// A fraction is refused because JSON would turn version 1.10 into 1.1.
export const versionLabel = z.union([prose, z.int()], 'write the version as text, such as "1.2".');
const statementIds = z.array(reference.check(z.toUpperCase())).check(z.maxLength(1000));
const ignored = z.optional(z.unknown());

const featureSchema = z.strictObject({
  id: reference,
  description: z.nullish(prose),
  dependencies: z.nullish(z.array(reference)),
  kind: z.nullish(z.enum(KINDS)),
  doneWhen: z.nullish(prose),
  check: z.nullish(command),
  files: z.nullish(z.array(prose.check(z.maxLength(1000)))),
  covers: z.nullish(statementIds),
  milestone: z.nullish(reference),
  refactor: z.nullish(z.boolean()),
  loop: z.nullish(z.strictObject({ maxIterations: iterations, until: command })),
  onFail: z.nullish(reference),
  sideEffect: z.nullish(z.boolean()),
  dynamic: z.nullish(z.boolean()),
  question: z.nullish(prose),
  routes: z.nullish(
    z.record(z.string(), z.strictObject({ when: z.nullish(prose), to: z.union([reference, z.array(reference)]) })),
  ),
  minConfidence: z.nullish(z.number().check(z.gte(0), z.lte(1))),
  include: z.nullish(prose),
  parent: z.nullish(reference),
  status: ignored,
  assignee: ignored,
  handoff: ignored,
});
export type WrittenFeature = z.infer<typeof featureSchema>;

/** A plan as a person or the orchestrator writes it. */
export const writtenPlanSchema = z.strictObject({
  $schema: ignored,
  schemaVersion: z.nullish(z.literal(1, 'this version of Mission reads schemaVersion 1. Write 1, or update Mission.')),
  goal: z.nullish(prose),
  version: z.nullish(versionLabel),
  settings: z.nullish(layerSchema),
  checks: z.nullish(z.array(command)),
  knownFailures: z.nullish(z.array(prose.check(z.maxLength(1000))).check(z.maxLength(1000))),
  general: z.nullish(statementIds),
  notes: z.nullish(z.array(prose).check(z.maxLength(1000))),
  setup: z.nullish(command),
  start: z.nullish(command),
  features: z.array(featureSchema).check(z.minLength(1)),
});

/** One file's content in Mission's own terms, whichever format it came in. */
export type PlanFile = {
  goal?: string | null;
  version?: string | number | null;
  checks: string[];
  knownFailures?: string[] | null;
  general?: string[] | null;
  /** The plan's own `notes`. */
  forBriefs?: string[] | null;
  setup?: string | null;
  start?: string | null;
  features: WrittenFeature[];
  settings: SettingsLayer;
  /** For the person, on how the file was read. */
  notes: string[];
  /** Takes a path in Mission's format. */
  place: Place;
};
