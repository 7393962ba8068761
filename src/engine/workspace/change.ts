import * as z from 'zod/mini';
import { SIDES } from '../ecosystems/inline-tests.ts';

export const changeSchema = z.object({
  /** Relative to the project's root, with forward slashes. */
  path: z.string(),
  kind: z.enum(['added', 'modified', 'deleted']),
  /** The id of the new content; null for a deletion. */
  blob: z.nullable(z.string()),
  /** Lines; both are 0 for a binary file. */
  added: z.number(),
  removed: z.number(),
  /** For a source file with a test module in it, which of the two changed. */
  side: z.optional(z.enum(SIDES)),
});

export type Change = z.infer<typeof changeSchema>;

export const pathsOf = (changes: Change[]): string[] => changes.map((change) => change.path);
