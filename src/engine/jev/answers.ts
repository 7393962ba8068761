import * as z from 'zod/mini';

export type JevQuestion =
  | { type: 'noul'; instructions: string; criteria?: { true: string; false: string } }
  | { type: 'choice'; instructions: string; criteria: Record<string, string | null> }
  | { type: 'score'; instructions: string; criteria: readonly string[] };

const probability = z.number().check(z.gte(0), z.lte(1));

export const answerSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('noul'), noul: probability }),
  z.object({
    type: z.literal('choice'),
    choice: z.string(),
    confidence: probability,
    probabilities: z.record(z.string(), probability),
  }),
  z.object({ type: z.literal('score'), score: z.number().check(z.gte(0)), confidence: probability }),
]);

export type JevAnswer = z.infer<typeof answerSchema>;

export const jevReplySchema = z.discriminatedUnion('ok', [
  z.object({
    ok: z.literal(true),
    model: z.string(),
    /** A question that Jev refused or answered out of range has no entry. */
    answers: z.record(z.string(), answerSchema),
    ms: z.number(),
    tokens: z.nullable(z.number()),
  }),
  z.object({
    ok: z.literal(false),
    cause: z.enum(['key', 'credit', 'request', 'firewall', 'busy', 'timeout', 'network', 'malformed']),
    detail: z.string(),
    ms: z.number(),
  }),
]);

export type JevReply = z.infer<typeof jevReplySchema>;

export function fits(answer: JevAnswer, question: JevQuestion): boolean {
  switch (question.type) {
    case 'noul':
      return answer.type === 'noul';
    case 'choice':
      return answer.type === 'choice' && Object.hasOwn(question.criteria, answer.choice);
    case 'score':
      return answer.type === 'score' && answer.score <= question.criteria.length - 1;
  }
}
