import type { CheckResult } from '../../checks/check-result.ts';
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
  /** The usual test commands that the plan lacks. They stand apart from it, so that no replan has to repeat them. */
  suites?: Omit<EventOf<'suites-found'>, 'type'>;
};

/** Whether a later run could be judged against this one. */
const isUsable = ({ outcome, failures }: CheckResult): boolean => outcome === 'pass' || !!failures?.length;

/** A mission-wide check that the engine added, and the plan does not have. */
export const isAddedSuite = ({ plan, suites }: Planning, command: string): boolean =>
  !!suites?.added.includes(command) && !plan?.checks.includes(command);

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
  if (event.type === 'suites-found') planning.suites = { added: event.added, unapproved: event.unapproved };
  if (event.type === 'checked' && event.baseline && planning.suites)
    planning.suites.added = planning.suites.added.filter((command) =>
      event.results.every((result) => result.command !== command || isUsable(result)),
    );
  const withdrawn = event.type === 'withdrawn' && event.kind === 'consent';
  if (event.type === 'planned' || withdrawn || closesQuestion(conversation, event)) planning.proposal = undefined;
}
