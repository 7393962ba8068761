import { isComplete } from '../engine/mission/state/lifecycle.ts';
import type { Mission } from '../engine/mission/state/mission.ts';
import type { Gap } from '../engine/proof/gap.ts';
import { unprovenIn } from '../engine/proof/unproven.ts';
import { counted, oneLine } from '../engine/wording.ts';

const GAPS_SHOWN = 5;
const GAP_CHARS = 240;

/** Also for a notice, which has the same shape. */
export const gapText = ({ feature, text }: Omit<Gap, 'kind'>): string => (feature ? `${feature}: ${text}` : text);

/** Follows "complete": ", with 2 things unproven", or nothing. */
export function unprovenClause(m: Mission): string {
  const count = isComplete(m) ? unprovenIn(m).length : 0;
  return count ? `, with ${counted(count, 'thing')} unproven` : '';
}

/** The first few, for a screen. */
export function unprovenLines(m: Mission): string[] {
  const gaps = unprovenIn(m);
  const shown = gaps.slice(0, GAPS_SHOWN).map((gap) => `Unproven: ${oneLine(gapText(gap), GAP_CHARS)}`);
  return gaps.length > GAPS_SHOWN ? [...shown, `and ${gaps.length - GAPS_SHOWN} more`] : shown;
}
