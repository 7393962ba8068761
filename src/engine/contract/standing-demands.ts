import type { Mission } from '../mission/state/mission.ts';
import { hasName } from '../proof/signs/words.ts';
import { type Demand, demandsIn, isLeadInToNoOrders } from './demands.ts';
import type { Statement } from './schemas.ts';

export type Stated = Demand & { statement: Statement };

/** Each may cost a search of the project. */
const MAX_DEMANDS = 30;

const LEAD_IN = /^([^:\n`]{1,60}): |^(.*):$/;
const TAKES_BACK =
  /n['’]t\b|\b(?:not|never|skip|forget|drop|leave|keep|instead|rather|without|actually|cancel|no (?:need|longer))\b/i;
const CHANGES_MIND = /^(?:actually|never mind|scratch that|on second thought)/i;
const KEEPS_OLD_NAMES = /\balias|compatib|\bold (?:\w+ )?(?:name|one|spelling|flag|option)s?\b|\bdeprecat(?:e|ion)\b/i;

/** A list under "Out of scope:" or "Do not:" orders nothing, up to the next lead-in. */
function ordersAmong(statements: Statement[]): Statement[] {
  let isMuted = false;
  return statements.filter(({ text }) => {
    const [, heading, line] = LEAD_IN.exec(text) ?? [];
    const wasMuted = isMuted;
    if (heading ?? line) isMuted = isLeadInToNoOrders(heading ?? line ?? '');
    return line ? !wasMuted : !isMuted;
  });
}

/** What the statements order, less what the person may have taken back. */
export function standingDemands({ contract: { statements }, conversation }: Mission): Stated[] {
  const later = [...conversation.answers, ...conversation.said].map(({ text }) => text).join('\n');
  // "Skip the docs" names nothing, so there is no telling which order it takes back.
  if (TAKES_BACK.test(later)) return [];
  const keepsOldNames = [later, ...statements.map(({ text }) => text)].some((text) => KEEPS_OLD_NAMES.test(text));
  const stands = ({ kind, name, statement }: Stated): boolean =>
    !(kind === 'remove' && keepsOldNames) &&
    ![statement.id, name.replace(/^--|\.\w+$/g, '')].some((word) => hasName(later, word)) &&
    !statements
      .slice(statements.indexOf(statement) + 1)
      .some(
        ({ text }) => CHANGES_MIND.test(text) || (kind === 'remove' && TAKES_BACK.test(text) && hasName(text, name)),
      );
  return ordersAmong(statements)
    .flatMap((statement) => demandsIn(statement.text).map((demand) => ({ ...demand, statement })))
    .slice(0, MAX_DEMANDS)
    .filter(stands);
}
