import type { Event, Question } from './events.ts';
import { branchesNotTaken, familyOf } from './graph.ts';
import { type Feature, featureOf, idsOf, isSettled, type Mission } from './mission.ts';
import { goesOn, leavesOpen } from './replies.ts';

export type Heard = { events: Event[]; answered?: Question; approved: string[] };

const startsWith = (text: string, word: string): boolean =>
  text.toLowerCase().startsWith(word.toLowerCase()) && !/^[\p{L}\p{N}_-]/u.test(text.slice(word.length));

export function takeRoute(m: Mission, decision: Feature, route: string): Event[] {
  return [
    { type: 'routed', feature: decision.spec.id, route },
    { type: 'skipped', features: branchesNotTaken(m, decision, route), why: 'branch' },
  ];
}

/** What a person's words do to the mission. */
export function hear(m: Mission, words: string, via: 'conversation' | 'command'): Heard {
  const text = words.trim();
  const [question] = m.questions;
  // Words typed just as a question came up were not meant for it, and must not pass a checkpoint.
  if (!question || (via === 'conversation' && JSON.stringify(question) !== JSON.stringify(m.shown))) {
    const events: Event[] = goesOn(text) ? [{ type: 'turn-ended', paused: false }] : [{ type: 'spoke' }];
    return { events, approved: [] };
  }
  const option = question.options?.toSorted((a, b) => b.length - a.length).find((each) => startsWith(text, each));
  const open = question.options ? !option || text.endsWith('?') : leavesOpen(question.kind, text);
  if (open || !text) return { events: [], approved: [] };
  const approves = question.kind === 'consent' && option === 'yes';
  const plan: Event[] = approves && m.proposal ? [{ type: 'planned', plan: m.proposal.plan }] : [];
  const feature = featureOf(m, question.feature);
  const effects = feature ? effectsOn(m, feature, question, option ?? text) : [];
  return {
    events: [{ type: 'answered', text }, ...plan, ...effects],
    answered: question,
    approved: approves ? (question.commands ?? []) : [],
  };
}

function effectsOn(m: Mission, feature: Feature, { kind }: Question, choice: string): Event[] {
  const { id } = feature.spec;
  if (kind === 'checkpoint') return [{ type: 'completed', feature: id }];
  if (kind === 'decision') return takeRoute(m, feature, choice);
  // "Skip the cache and try again" is advice: only the bare word, or the word and the id, leaves a feature out.
  if (['skip', 'skip it', `skip ${id.toLowerCase()}`].includes(choice.toLowerCase().replace(/[.!]$/, '')))
    return [
      { type: 'skipped', features: idsOf(familyOf(m, id).filter((each) => !isSettled(each))), why: 'person' },
      { type: 'flagged', text: `The person left ${id} out, so tests that cover only it should go.` },
    ];
  if (kind !== 'side-effect') return [];
  return [
    choice === 'done'
      ? { type: 'implemented', feature: id, owed: [], deferred: [] }
      : { type: 'requeued', feature: id },
  ];
}
