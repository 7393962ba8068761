import * as z from 'zod/mini';
import { requirementSchema } from '../contract/schemas.ts';

export const SEVERITIES = ['LOW', 'MEDIUM', 'HIGH', 'CRITICAL'] as const;

const paths = z._default(z.array(z.string()), []);
// Notes are a courtesy, so unreadable ones are not worth a model turn.
const notes = z.catch(z.optional(z.array(z.string())), undefined);
const summary = z.string().check(z.minLength(1));

export const issueSchema = z.object({
  feature: z.optional(z.string()),
  // An issue that nobody graded must not slip through as a minor one.
  severity: z._default(z.enum(SEVERITIES), 'HIGH'),
  file: z.optional(z.string()),
  line: z.optional(z.union([z.number(), z.string()])),
  description: z.string(),
});

export const assertionSchema = z.object({
  feature: z.optional(z.string()),
  claim: z.string(),
  holds: z.boolean(),
  evidence: z.optional(z.string()),
});

export const changedTestSchema = z.object({ file: z.string(), why: z.string() });

export const handoffSchema = z.object({
  summary,
  status: z._default(z.enum(['done', 'needs-tests', 'blocked']), 'done'),
  filesChanged: paths,
  testsNeeded: paths,
  notes,
  undo: paths,
  notMine: paths,
});

export const reportSchema = z.object({
  verdict: z.enum(['PASS', 'FAIL']),
  summary,
  assertions: z._default(z.array(assertionSchema), []),
  issues: z._default(z.array(issueSchema), []),
  requirements: z.optional(z.array(requirementSchema)),
  changedTests: z.optional(z.array(changedTestSchema)),
  notes,
  undo: paths,
  notMine: paths,
});

export type Issue = z.infer<typeof issueSchema>;
export type Assertion = z.infer<typeof assertionSchema>;
export type Handoff = z.infer<typeof handoffSchema>;
export type Report = z.infer<typeof reportSchema>;

export const isBlocking = (issue: Issue): boolean => issue.severity === 'HIGH' || issue.severity === 'CRITICAL';

export function issueText({ severity, file, line, description }: Issue): string {
  return `${severity}${file ? ` ${file}${line ? `:${line}` : ''}` : ''}: ${description}`;
}
