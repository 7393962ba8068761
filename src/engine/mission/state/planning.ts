import type { Event, EventOf } from '../../journal/events.ts';
import type { Plan } from '../../plan/plan.ts';
import type { Conversation } from './conversation.ts';
import { closesQuestion } from './conversation.ts';

export type Planning = {
  /** The accepted plan, less its features. */
  plan?: Omit<Plan, 'features'>;
  /** Set when a person named the plan, which fixes its skeleton. */
  file?: string;
  /** A plan that waits for its write to land, or for the person's yes. */
  proposal?: Omit<EventOf<'proposed'>, 'type'>;
  /** The id of the proposal that became the plan. */
  accepted?: string;
};

export function evolvePlanning(
  { planning, conversation }: { planning: Planning; conversation: Conversation },
  event: Event,
): void {
  if (event.type === 'proposed') planning.proposal = event;
  if (event.type === 'planned') {
    const { features: _, ...plan } = event.plan;
    planning.plan = plan;
    planning.accepted = planning.proposal?.id;
    planning.file ??= event.file;
  }
  const withdrawn = event.type === 'withdrawn' && event.kind === 'consent';
  if (event.type === 'planned' || withdrawn || closesQuestion(conversation, event)) planning.proposal = undefined;
}
