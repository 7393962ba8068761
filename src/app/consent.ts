import { isDeepStrictEqual } from 'node:util';
import { isAllowedCheck } from '../engine/guard/consent.ts';
import type { Event } from '../engine/mission/events.ts';
import { type Mission, planOf } from '../engine/mission/mission.ts';
import { consentQuestion } from '../engine/mission/questions.ts';
import { checksOf } from '../engine/plan/plan.ts';
import { approvals, approve } from '../io/approvals.ts';
import type { Site } from '../io/site.ts';
import { commandLine, settingsOf } from './settings.ts';

export function unapproved(site: Site, m: Mission, commands: string[]): string[] {
  if (!commands.length) return [];
  // `mission answer` and a later run have neither this session's mode nor this command line, and would ask again.
  const given = commandLine(site);
  const allowedNow = (given.ok && given.value.allowedChecks) || [];
  approve(site, site.bypass ? commands : commands.filter((command) => isAllowedCheck(command, allowedNow)));
  const isApproved = approvals(site);
  const { allowedChecks } = settingsOf(site, m);
  return commands.filter((command) => !isApproved(command) && !isAllowedCheck(command, allowedChecks));
}

/** Keeps the question about unapproved checks true to the plan, and takes it back once a setting has answered it. */
export function consentUpkeep(site: Site, m: Mission): Event[] {
  if (!m.active) return [];
  const asked = m.questions.find(({ kind }) => kind === 'consent');
  const withdrawn: Event[] = asked ? [{ type: 'withdrawn', kind: 'consent' }] : [];
  if (m.proposal) {
    const { plan, commands, concerns } = m.proposal;
    return asked && !concerns.length && !unapproved(site, m, commands).length
      ? [{ type: 'planned', plan }, ...withdrawn]
      : [];
  }
  const plan = planOf(m);
  const commands = plan ? unapproved(site, m, checksOf(plan)) : [];
  if (!commands.length) return withdrawn;
  return isDeepStrictEqual(commands, asked?.commands)
    ? []
    : [...withdrawn, { type: 'asked', question: consentQuestion(commands) }];
}
