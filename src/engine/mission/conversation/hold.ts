import type { Mission } from '../state/mission.ts';
import { phrasesIn } from './choices.ts';

const WAIT = /^(?:(?:can|could) you )?(?:pause|stop|wait|halt|hold (?:on|off)|hang on)\b/;
const DECIDED = /(?:^|[.!?] )[ \t>*_#-]{0,8}(Paus(?:ed|ing)|Continuing)\b/gm;

/** Words that may ask for a pause. They hold the engine until the orchestrator has read them. */
export const mayAskToWait = (words: string): boolean => phrasesIn(words).some((phrase) => WAIT.test(phrase));

/**
 * Whether the person wants the work to wait, now that the orchestrator has replied. It says which. If it does not, a
 * pause stands, and an orchestrator that has been dispatching by hand goes on only by hand.
 */
export function staysOnHold({ conversation: { held, spoke }, agents }: Mission, reply: string): boolean {
  if (!held && !spoke) return false;
  const decided = [...reply.matchAll(DECIDED)].at(-1)?.[1];
  if (decided) return decided !== 'Continuing';
  const last = agents.runs.at(-1);
  return held || (!!last && !last.byEngine && !agents.leases.length && !agents.awaited.length);
}
