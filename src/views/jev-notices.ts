import { NOUL_IDS, noulOf } from '../engine/jev/bands.ts';
import type { Consultation } from '../engine/jev/receipt.ts';
import { wasAsked } from '../engine/jev/receipt.ts';
import { isActive } from '../engine/mission/state/lifecycle.ts';
import type { Mission } from '../engine/mission/state/mission.ts';

const WORRIES: Record<string, string> = {
  phase_done: 'the work may not be done',
  claims_done: 'the claim to be done is false',
  stuck: 'the work may be stuck',
  off_goal: 'the work may be off the goal',
};

/** Said at the first failure, and whenever the calls stop until a resume. */
export function absenceText(m: Mission, { jev }: Consultation): string | undefined {
  if (!wasAsked(jev)) return undefined;
  if (!jev.ok && (m.jev.failures === 1 || m.jev.halted)) {
    const until = m.jev.halted ? ' until you mend that and resume with /enter-mission' : '';
    return `[MISSION] Jev did not answer (${jev.cause}: ${jev.detail}). The gates decide on checks alone${until}.`;
  }
  return isActive(m) && m.spending.spent.jevCalls === m.settings.maxJevCalls
    ? `[MISSION] That was the last of maxJevCalls (${m.settings.maxJevCalls}). The gates now decide on checks alone.`
    : undefined;
}

/** In `warn` mode the person hears what Jev made of the last gate. */
export function warningText({ gates }: Mission, { jev, policy }: Consultation): string | undefined {
  const noted =
    policy.mode === 'warn' && jev.ok ? NOUL_IDS.filter((id) => gates.last?.outcome.noted?.includes(id)) : [];
  const worries = noted.map((id) => `${WORRIES[id]} (${id} ${noulOf(jev, id)})`);
  return worries.length
    ? `[MISSION] Jev warns: ${worries.join('; ')}. It held nothing back: jev.mode is warn.`
    : undefined;
}
