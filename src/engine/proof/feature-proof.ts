import * as z from 'zod/mini';

/** What came of proving one feature's tests. `text` says what was shown, or why nothing had to be. */
export const featureProofSchema = z.object({
  outcome: z.enum(['proven', 'exempt', 'unproven']),
  text: z.string(),
  /** Runs of checks that it took. */
  runs: z.number(),
});

export type FeatureProof = z.infer<typeof featureProofSchema>;
