import { type Actor, agentPart, BRIEF, type Cast, MAIN_PART, type Part } from './cast.ts';
import { type Reply, say } from './replies.ts';
import type { Heard } from './request.ts';

export type Conversation = Part & { attempt: number; answer: (heard: Heard) => Promise<Reply> };

const OUT_OF_LINES = say('Nothing more to do.');

function play(actor: Actor | undefined, part: Part, attempt: number, opening: Heard): Conversation {
  const script = actor?.({ ...opening, ...part, attempt });
  const answer = async (heard: Heard): Promise<Reply> => {
    const step = await script?.next(heard);
    if (!step || step.done) return OUT_OF_LINES;
    if (!step.value?.kind) throw new Error(`${part.actor} yielded something that is no reply. Is a yield* missing?`);
    return step.value;
  };
  return { ...part, attempt, answer };
}

export type Origin = { agentId?: string; sessionId?: string };

/**
 * Finds a request's conversation by the host's id for the agent, never by history: identical agents run side by side,
 * and compaction rewrites history. A main thread that opens with a brief is an agent of a direct run, known by its
 * session. Any other is `main`, one conversation however often the host starts.
 */
export function director(cast: Cast): (origin: Origin, heard: Heard) => Conversation {
  const conversations = new Map<string | undefined, Conversation>();
  const attempts = new Map<string, number>();
  return (origin, heard) => {
    const isAgent = conversations.has(origin.sessionId) || BRIEF.test(heard.text);
    const agentId = origin.agentId ?? (isAgent ? origin.sessionId : undefined);
    const known = conversations.get(agentId);
    if (known) return known;
    const part = agentId ? agentPart(cast, heard.text) : MAIN_PART;
    const key = JSON.stringify(part);
    const attempt = (attempts.get(key) ?? 0) + 1;
    attempts.set(key, attempt);
    const conversation = play(cast[part.actor], part, attempt, heard);
    conversations.set(agentId, conversation);
    return conversation;
  };
}
