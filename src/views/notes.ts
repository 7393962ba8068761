import { thoseThatFit } from '../engine/gist.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import { lines } from '../engine/wording.ts';

const PLAN_CHARS = 6000;
const AGENTS_CHARS = 3000;

const bullet = (note: string): string => `- ${note.replace(/\s+/g, ' ')}`;

/** The plan's notes and, of the agents', the latest that fit. */
export function notesText({ planning, findings }: Mission): string {
  const planned = planning.plan?.notes ?? [];
  const ofPlan = thoseThatFit(planned, PLAN_CHARS);
  const ofAgents = thoseThatFit(findings.notes.toReversed(), AGENTS_CHARS).toReversed();
  return lines(
    ofPlan.length && 'The plan’s notes, from before the work:',
    ofPlan.map(bullet),
    planned.length > ofPlan.length && 'Read the rest under "notes" in .mission/features.json.',
    ofAgents.length && 'Earlier agents noted, the latest last:',
    ofAgents.map(bullet),
  );
}
