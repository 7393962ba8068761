import * as z from 'zod/mini';

/** What the project's marker files show: the folders that hold some, each with its ecosystems. */
export const surveySchema = z.object({
  packages: z.array(z.object({ folder: z.string(), ecosystems: z.array(z.string()) })),
});

export type Survey = z.infer<typeof surveySchema>;
