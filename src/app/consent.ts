import { isAllowedCheck } from '../engine/guard/consent.ts';
import type { Event } from '../engine/mission/events.ts';
import { type Mission, planOf } from '../engine/mission/mission.ts';
import { consentQuestion } from '../engine/mission/questions.ts';
import { checksOf } from '../engine/plan/plan.ts';
import { approvals, approve } from '../io/approvals.ts';
import type { Site } from '../io/site.ts';
import { settingsOf } from './settings.ts';

export function unapproved(site: Site, m: Mission, commands: string[]): string[] {
  if (!commands.length) return [];
  if (site.bypass) approve(site, commands);
  const isApproved = approvals(site);
  const { allowedChecks } = settingsOf(site, m);
  return commands.filter((command) => !isApproved(command) && !isAllowedCheck(command, allowedChecks));
}

/** Asks about a plan's checks that nobody approved, and takes the question back once a setting has answered it. */
export function consentUpkeep(site: Site, m: Mission): Event[] {
  if (!m.active) return [];
  const asked = m.questions.find(({ kind }) => kind === 'consent');
  if (asked) {
    const answered =
      asked.commands?.length && !m.proposal?.concerns.length && !unapproved(site, m, asked.commands).length;
    const landed: Event[] = m.proposal ? [{ type: 'planned', plan: m.proposal.plan }] : [];
    return answered ? [...landed, { type: 'withdrawn', kind: 'consent' }] : [];
  }
  const plan = planOf(m);
  const commands = plan && !m.proposal ? unapproved(site, m, checksOf(plan)) : [];
  return commands.length ? [{ type: 'asked', question: consentQuestion(commands) }] : [];
}
