import type { Question } from './events.ts';

const GO_ON =
  /^(?:please )?(?:continue|go|go on|go ahead|carry on|keep going|proceed|resume|finish)(?: please)?[.!]*$/i;
const YES = /^(?:yes|yep|yeah|y|go|continue|proceed|approved?|lgtm)\b(?![\s,.]*(?:but|wait|not|no|don['’]?t)\b)/i;
const FILLER = /^(?:(?:please|ok|okay|hmm+|um+|uh|oh|actually|sorry|just)\b[\s,.!]*)+/i;
const HOLD =
  /^(?:stop|wait|pause|hold)(?:[\s,]+(?:on|off|a|bit|moment|minute|sec|second|please|for|now|here|there|it|that))*\s*(?:[.!,;]|$)/i;
const NO = /^(?:no|nope|not|never|don['’]?t|do not|stop|wait|reject(?:ed)?|den(?:y|ied)|cancel|abort)\b/i;
const MISGIVING =
  /\b(?:no|nope|not|never|\w+n['’]t|dont|stop|wait|hold|pause|wrong|broken|bad|first|later|unless|until|before|reject\w*|cancel|abort)\b/i;

export const goesOn = (text: string): boolean => GO_ON.test(text);

/**
 * Whether these words leave a question with no fixed options open. The more that going on can cost, the less it takes:
 * "no" may be a fine answer to a model's question, but renews no budget, and any misgiving holds a checkpoint.
 */
export function leavesOpen(kind: Question['kind'], words: string): boolean {
  const text = words.replace(FILLER, '');
  const onlyAsks = /^[^.!\n]*\?$/.test(text);
  if (onlyAsks || HOLD.test(text)) return true;
  if (kind === 'checkpoint') return !YES.test(text) && (MISGIVING.test(text) || text.includes('?'));
  return kind !== 'model' && kind !== 'not-mine' && NO.test(text);
}
