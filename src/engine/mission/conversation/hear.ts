import { mendOldFailures } from '../../checks/regressions.ts';
import type { Event, Question } from '../../journal/events.ts';
import type { Feature } from '../state/feature.ts';
import { featureOf, idsOf, isSettled } from '../state/feature.ts';
import { branchesNotTaken, familyOf } from '../state/graph.ts';
import type { Mission } from '../state/mission.ts';
import { choiceIn, goesOn } from './choices.ts';
import { mayAskToWait } from './hold.ts';

export type Heard = { events: Event[]; answered?: Question; approved: string[] };

export function takeRoute(m: Mission, decision: Feature, route: string): Event[] {
  return [
    { type: 'routed', feature: decision.spec.id, route },
    { type: 'skipped', features: branchesNotTaken(m, decision, route), why: 'branch' },
  ];
}

/** What a person's words do to the mission. */
export function hear(m: Mission, words: string, via: 'conversation' | 'command'): Heard {
  const text = words.trim();
  const [question] = m.conversation.questions;
  // Words typed just as a question came up were not meant for it, and must not pass a checkpoint.
  if (!question || (via === 'conversation' && JSON.stringify(question) !== JSON.stringify(m.conversation.shown))) {
    const events: Event[] = goesOn(text)
      ? [{ type: 'turn-ended', paused: false }]
      : [{ type: 'spoke', text, held: mayAskToWait(text) || undefined }];
    return { events, approved: [] };
  }
  if (!text) return { events: [], approved: [] };
  const choice = choiceIn(question, text);
  const asksBack = /^[^.!。\n]*[?？]$/.test(text);
  if (question.kind === 'model' ? asksBack : choice === undefined)
    return { events: asksBack && via === 'conversation' ? [] : [{ type: 'remarked', text }], approved: [] };
  const answered: Event = { type: 'answered', text, approves: choice !== undefined && choice !== 'no' };
  return {
    events: [answered, ...(choice === undefined ? [] : effectsOf(m, question, choice))],
    answered: question,
    approved: choice === 'yes' ? (question.commands ?? []) : [],
  };
}

function effectsOf(m: Mission, question: Question, choice: string): Event[] {
  const { kind, branch, paths = [] } = question;
  const feature = featureOf(m, question.feature);
  if (feature) return effectsOn(m, feature, question, choice);
  if (kind === 'old-failures' && choice === 'no') return mendOldFailures(m);
  if (choice === (kind === 'output' ? 'yes' : 'output')) return [{ type: 'output-found', paths }];
  if (choice !== 'yes') return [];
  if (kind === 'consent' && m.planning.proposal) return [{ type: 'planned', plan: m.planning.proposal.plan }];
  return kind === 'branch' && branch ? [{ type: 'on-branch', branch }] : [];
}

function effectsOn(m: Mission, feature: Feature, { kind }: Question, choice: string): Event[] {
  const { id } = feature.spec;
  if (kind === 'checkpoint') return [{ type: 'completed', feature: id }];
  if (kind === 'decision') return takeRoute(m, feature, choice);
  if (choice === 'skip')
    return [{ type: 'skipped', features: idsOf(familyOf(m, id).filter((each) => !isSettled(each))), why: 'person' }];
  if (kind !== 'side-effect') return [];
  return [
    choice === 'done'
      ? { type: 'implemented', feature: id, extraChecks: [], deferred: [] }
      : { type: 'requeued', feature: id },
  ];
}
