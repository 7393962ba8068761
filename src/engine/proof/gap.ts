import * as z from 'zod/mini';

/** Something that the mission has not proven. `text` is for the person, and does not repeat the feature's id. */
export const gapSchema = z.object({ kind: z.string(), feature: z.optional(z.string()), text: z.string() });

export type Gap = z.infer<typeof gapSchema>;
