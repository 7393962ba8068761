import type { Actor, Script } from './cast.ts';
import { dispatch, type MessageReply, type Role, say, together, writePlan } from './replies.ts';
import type { Heard } from './request.ts';

const LAUNCHED = /^agentId: (\w+)/gm;
const RETURNED = /<task-id>(\w+)<\/task-id>/g;
const NEXT_STEP = /(?:\[MISSION.*|^)Next: (.*)/gm;
const ORDER = /mission:mission-(worker|validator|adviser)(?: with "([^"]*)")?/g;
const MAX_REFUSALS = 5;

const captures = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, part = '']) => part);

/**
 * `yield* delegate(dispatch(…), …)` dispatches, ends the turn until these agents are back, and returns what was heard
 * last. It returns early on a refusal, and when anything but a notification starts the next turn.
 */
export function* delegate(...dispatches: MessageReply[]): Script<Heard> {
  let heard = yield together(...dispatches);
  const running = new Set(captures(heard.text, LAUNCHED));
  for (let waited = false; ; waited = true) {
    // A quick agent's notification comes with the launch's own result.
    const returned = captures(heard.text, RETURNED);
    for (const id of returned) running.delete(id);
    if (running.size === 0 || (waited && returned.length === 0)) return heard;
    heard = yield say('Waiting for the agents.');
  }
}

/** The dispatches that the engine's latest `Next:` line asks for. */
export function ordersIn(text: string): MessageReply[] {
  const step = captures(text, NEXT_STEP).at(-1);
  if (!step?.startsWith('dispatch ')) return [];
  return [...step.matchAll(ORDER)].map(([, role, prompt]) =>
    prompt ? dispatch(role as Role, prompt.replace(/^Feature: /, ''), { prompt }) : dispatch(role as Role),
  );
}

/** `yield* obey(heard)` does what the engine says from here on, and ends the turn whenever it asks for no dispatch. */
export function* obey(first: Heard): Script<never> {
  let heard = first;
  let refusals = 0;
  while (refusals < MAX_REFUSALS) {
    const orders = ordersIn(heard.text);
    heard = yield orders.length > 0 ? together(...orders) : say('Ending my turn.');
    if (orders.length > 0) refusals = heard.failed ? refusals + 1 : 0;
  }
  throw new Error(`The engine keeps asking for a dispatch that is then refused:\n${heard.text}`);
}

/** An orchestrator that writes the plan, if it is given one, and then obeys. */
export const obedient = (plan?: unknown): Actor =>
  function* (opening) {
    yield* obey(plan === undefined ? opening : yield writePlan(plan));
  };
