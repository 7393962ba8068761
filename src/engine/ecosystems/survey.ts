import * as z from 'zod/mini';

const packageSchema = z.object({
  /** Empty for the project's root, and otherwise ends in a slash. */
  folder: z.string(),
  ecosystems: z.array(z.string()),
  /** How its tests are run, by ecosystem. */
  commands: z.optional(z.record(z.string(), z.string())),
});

/** What the project's marker files show: the folders that hold some, outermost first. */
export const surveySchema = z.object({ packages: z.array(packageSchema) });

export type Package = z.infer<typeof packageSchema>;
export type Survey = z.infer<typeof surveySchema>;
