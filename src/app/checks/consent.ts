import { isDeepStrictEqual } from 'node:util';
import { isAllowedCheck } from '../../engine/guard/consent.ts';
import type { Event } from '../../engine/journal/events.ts';
import { type Consent, consentQuestion } from '../../engine/mission/conversation/questions.ts';
import { type Mission, planOf } from '../../engine/mission/state/mission.ts';
import { checksOf } from '../../engine/plan/plan.ts';
import { isSandboxed } from '../../io/host/sandbox.ts';
import type { Project } from '../../io/project.ts';
import { approvals, approve } from '../../io/settings/approvals.ts';
import { commandLine, settingsOf } from '../store/settings.ts';

/** Those of these checks that need the person's yes. Nothing else lets one out of their sandbox. */
export function unapproved(project: Project, m: Mission, commands: string[]): Consent {
  if (!commands.length) return { commands };
  // `mission answer` and a later run have neither this session's mode nor this command line, and would ask again.
  const given = commandLine(project);
  const allowedNow = (given.ok && given.value.allowedChecks) || [];
  approve(project, project.bypass ? commands : commands.filter((command) => isAllowedCheck(command, allowedNow)));
  const sandbox = isSandboxed(project, m.owner) || undefined;
  const isApproved = approvals(project, sandbox);
  const allowed = sandbox ? [] : settingsOf(project, m).allowedChecks;
  const left = commands.filter((command) => !isApproved(command) && !isAllowedCheck(command, allowed));
  return { commands: left, sandbox: left.length ? sandbox : undefined };
}

/** Keeps the question about unapproved checks true to the plan, and takes it back once a setting has answered it. */
export function consentUpkeep(project: Project, m: Mission): Event[] {
  if (!m.active) return [];
  const asked = m.questions.find(({ kind }) => kind === 'consent');
  const withdrawn: Event[] = asked ? [{ type: 'withdrawn', kind: 'consent' }] : [];
  if (m.proposal) {
    const { plan, commands, concerns } = m.proposal;
    return asked && !concerns.length && !unapproved(project, m, commands).commands.length
      ? [{ type: 'planned', plan }, ...withdrawn]
      : [];
  }
  const plan = planOf(m);
  const due = unapproved(project, m, plan ? checksOf(plan) : []);
  if (!due.commands.length) return withdrawn;
  return isDeepStrictEqual(due.commands, asked?.commands) && due.sandbox === asked?.sandbox
    ? []
    : [...withdrawn, { type: 'asked', question: consentQuestion(due) }];
}
