import type { Reply } from './replies.ts';
import type { Heard } from './request.ts';

/** A conversation's first request. `job` is an adviser's; `attempt` counts from 1 for each actor, job and features. */
export type Opening = Heard & { features: string[]; job?: string; attempt: number };

/** Yields replies, and is given what the host said back. */
export type Script<Result = void> = Generator<Reply, Result, Heard>;
export type Actor = (opening: Opening) => Script<unknown> | AsyncGenerator<Reply, unknown, Heard>;

/** Any other key plays the agents whose opening prompt contains that key, ahead of their role. */
export type Cast = { main?: Actor; worker?: Actor; validator?: Actor; adviser?: Actor } & Record<string, Actor>;

export type Part = { actor: string; features: string[]; job?: string };

const NAMED_ACTORS = ['main', 'worker', 'validator', 'adviser'];
export const BRIEF = /^\[MISSION BRIEF\] (worker|validator|adviser): (.*)$/m;

export const MAIN_PART: Part = { actor: 'main', features: [] };

export function agentPart(cast: Cast, opening: string): Part {
  const [, role, subject = ''] = opening.match(BRIEF) ?? [];
  const marker = Object.keys(cast).find((key) => !NAMED_ACTORS.includes(key) && opening.includes(key));
  const actor = marker ?? role;
  if (!actor || !cast[actor]) {
    const mend = role ? `Add \`${role}\` to the cast.` : 'It has no brief, so key an actor by words from its prompt.';
    throw new Error(`An agent started that nobody plays. ${mend}`);
  }
  const words = subject.match(/[^\s,]+/g) ?? [];
  return role === 'adviser' ? { actor, job: words[0], features: words.slice(1) } : { actor, features: [...words] };
}
