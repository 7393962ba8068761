import type { Event, EventOf } from '../../journal/events.ts';
import type { Gap } from '../../proof/gap.ts';

/** What the latest examination on each topic left unproven. */
export type Gaps = (Gap & { topic: string })[];

export const isReplacedBy = (gap: Gaps[number], { topic, features }: EventOf<'examined'>): boolean =>
  gap.topic === topic && (!features || features.includes(gap.feature ?? ''));

export function evolveGaps({ gaps }: { gaps: Gaps }, event: Event): Gaps {
  if (event.type !== 'examined') return gaps;
  return [
    ...gaps.filter((gap) => !isReplacedBy(gap, event)),
    ...event.gaps.map((gap) => ({ ...gap, topic: event.topic })),
  ];
}
