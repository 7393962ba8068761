import { allChecks, featuresOf } from '../mission/state/feature.ts';
import { type Mission, wideChecks } from '../mission/state/mission.ts';
import { union } from '../union.ts';

/** The commands that an agent on these features may run unasked. A question is open for as long as any lacks approval. */
export function approvedFor(m: Mission, features: string[]): string[] {
  if (m.conversation.questions.some(({ kind }) => kind === 'consent')) return [];
  const start = m.planning.plan?.start;
  return union(featuresOf(m, features).flatMap(allChecks), wideChecks(m), start ? [start] : []);
}
