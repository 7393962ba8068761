import type { Event, Question } from '../../journal/events.ts';

/** `open` marks words that left their question open. */
export type Answer = { question: Question; text: string; open?: boolean };

/** What the person has been asked, and has said. */
export type Conversation = {
  /** The open questions. Only the first can be answered. */
  questions: Question[];
  /** The question that the last pause showed. Words in the conversation can answer no other. */
  shown?: Question;
  askedAt?: number;
  answers: Answer[];
  /** Words that answered no question, each with the number of answers that came before it. */
  said: { text: string; afterAnswers: number }[];
  /** Words that left a question open have come since the orchestrator's last turn. */
  unheard: boolean;
  /** A person has typed since the last dispatch: in this turn, or in one that ended to wait for an agent. */
  spoke: false | 'now' | 'earlier';
  paused: boolean;
  /** The person has asked for a pause, which other words do not end. Only the engine's dispatches heed it. */
  held: boolean;
  /** The pictures that the person pasted, as paths in the project. */
  images: string[];
};

export const noConversation = (): Conversation => ({
  questions: [],
  answers: [],
  said: [],
  unheard: false,
  spoke: false,
  paused: false,
  held: false,
  images: [],
});

export const hasQuestion = ({ conversation }: { conversation: Conversation }): boolean =>
  conversation.questions.length > 0;

export const waitsForPerson = (m: { conversation: Conversation }): boolean => hasQuestion(m) || m.conversation.paused;

export const closesQuestion = ({ questions }: Conversation, event: Event): boolean =>
  event.type === 'answered' && questions.length > 0;

/** Only a person renews the budgets: with a yes, or by resuming. */
export const renewsBudgets = (conversation: Conversation, event: Event): boolean =>
  event.type === 'answered'
    ? event.approves && closesQuestion(conversation, event)
    : event.type === 'resumed' && event.renew;

export function evolveConversation({ conversation }: { conversation: Conversation }, event: Event, at: number): void {
  const keep = (stays: (question: Question) => boolean): void => {
    conversation.questions = conversation.questions.filter(stays);
  };
  switch (event.type) {
    case 'asked':
      if (!conversation.questions.length) conversation.askedAt = at;
      conversation.questions.push(event.question);
      // The orchestrator's own question is on the screen already, even if the mission does not pause yet.
      if (event.question.kind === 'model') conversation.shown ??= event.question;
      return;
    case 'answered': {
      const question = conversation.questions.shift();
      if (!question) return;
      conversation.answers.push({ question, text: event.text });
      conversation.shown = undefined;
      conversation.askedAt = at;
      goOn(conversation);
      return;
    }
    case 'remarked':
      for (const question of conversation.questions.slice(0, 1))
        conversation.answers.push({ question, text: event.text, open: true });
      conversation.unheard = true;
      return;
    case 'withdrawn':
      keep(({ kind, feature }) => kind !== event.kind || feature !== event.feature);
      if (conversation.shown?.kind === event.kind) conversation.shown = undefined;
      return;
    case 'planned':
      keep(({ feature }) => !feature || event.plan.features.some(({ id }) => id === feature));
      return;
    case 'resumed':
      if (event.renew) keep(({ kind }) => kind !== 'budget' && kind !== 'no-progress');
      goOn(conversation);
      return;
    case 'leased':
      if (!event.grant.byEngine) goOn(conversation);
      return;
    case 'spoke':
      if (event.text) conversation.said.push({ text: event.text, afterAnswers: conversation.answers.length });
      conversation.spoke = 'now';
      conversation.held ||= !!event.held;
      conversation.paused = false;
      return;
    case 'turn-ended':
      conversation.spoke = event.waiting && conversation.spoke ? 'earlier' : false;
      conversation.paused = event.paused;
      conversation.held = !!event.held;
      conversation.unheard = false;
      if (event.paused) conversation.shown = conversation.questions[0];
      return;
    case 'stop-refused':
      conversation.paused = false;
      return;
    case 'attached':
      conversation.images.push(event.file);
      return;
  }
}

function goOn(conversation: Conversation): void {
  conversation.spoke = false;
  conversation.paused = false;
  conversation.held = false;
}
