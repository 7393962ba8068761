import * as z from 'zod/mini';

/** One sentence or list item of the task, with an id such as `R2`. */
export const statementSchema = z.object({ id: z.string(), text: z.string() });

/** A validator's answer for one statement. Attachments are paths in `.mission/`. */
export const requirementSchema = z.object({
  id: z.string(),
  result: z.enum(['met', 'unmet', 'unverified']),
  evidence: z.optional(z.string()),
  attachments: z.optional(z.array(z.string())),
});

/** What a validator is the last one of. */
export const closesSchema = z.object({ milestones: z.array(z.string()), mission: z.boolean() });

export type Statement = z.infer<typeof statementSchema>;
export type Requirement = z.infer<typeof requirementSchema>;
export type Closes = z.infer<typeof closesSchema>;
