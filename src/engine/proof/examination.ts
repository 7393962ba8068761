import type { Event } from '../journal/events.ts';
import type { Lease } from '../mission/state/agents.ts';
import { isReplacedBy } from '../mission/state/gaps.ts';
import type { Mission } from '../mission/state/mission.ts';
import { lines } from '../wording.ts';
import type { Gap } from './gap.ts';

/** With a `remedy`, the agent at the gate is sent back with the gap's text and those words. That happens once. */
export type Finding = Gap & { remedy?: string };

/**
 * What one look at the work found. If the work is accepted, its gaps replace all earlier ones on the same `topic`: those
 * of its `features` or, with none given, of the whole mission. So a gap that is mended leaves no trace.
 */
export type Examination = { topic: string; features?: string[]; gaps: Finding[]; events?: Event[] };

export const keyOfGap = ({ kind, feature = '' }: Gap): string => `${kind} ${feature}`;

/** The gaps that this agent could close, and has not been told of. */
export const toRaise = (lease: Lease, examinations: Examination[]): Finding[] =>
  examinations.flatMap(({ gaps }) => gaps).filter((gap) => gap.remedy && !lease.raised.includes(keyOfGap(gap)));

const FINDINGS_SHOWN = 20;

export function findingsText(findings: Finding[]): string {
  const shown = findings.slice(0, FINDINGS_SHOWN);
  const remedies = [...new Set(shown.map(({ remedy }) => remedy))];
  return lines(
    ...remedies.map((remedy) =>
      lines(
        shown.flatMap((each) =>
          each.remedy === remedy ? `- ${each.feature ? `${each.feature}: ` : ''}${each.text}` : [],
        ),
        remedy,
      ),
    ),
    findings.length > shown.length && `There are ${findings.length - shown.length} more of these kinds.`,
    'Then reply again, in full. Whatever is left is shown to the person as unproven.',
  );
}

/** The events that record examinations of accepted work. */
export const recorded = (m: Mission, examinations: Examination[]): Event[] =>
  examinations.flatMap(({ topic, features, gaps, events = [] }): Event[] => {
    const event = { type: 'examined', topic, features, gaps: gaps.map(({ remedy: _, ...gap }) => gap) } as const;
    return gaps.length || m.gaps.some((gap) => isReplacedBy(gap, event)) ? [...events, event] : events;
  });

/** Jev's doubts about work that was accepted all the same. */
export const doubted = (doubts: string[], features?: string[]): Examination => ({
  topic: 'jev',
  features,
  gaps: doubts.flatMap((text) => (features ?? [undefined]).map((feature) => ({ kind: 'jev-doubts', feature, text }))),
});

export const doubtedAtCompletion = (doubts: string[]): Examination => ({
  ...doubted(doubts),
  topic: 'jev-at-completion',
});
