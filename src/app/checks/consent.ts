import { isDeepStrictEqual } from 'node:util';
import { mayOfferSuites } from '../../engine/checks/usual-suites.ts';
import { isAllowedCheck } from '../../engine/guard/consent.ts';
import type { Event } from '../../engine/journal/events.ts';
import { type Consent, consentQuestion } from '../../engine/mission/conversation/questions.ts';
import { isActive, ownerOf } from '../../engine/mission/state/lifecycle.ts';
import { type Mission, planOf, wideChecks } from '../../engine/mission/state/mission.ts';
import { commandsIn } from '../../engine/plan/plan.ts';
import { union } from '../../engine/union.ts';
import type { Ports } from '../ports.ts';

/** Those of these checks that need the person's yes. Nothing else lets one out of their sandbox. */
export function unapproved(ports: Ports, m: Mission, commands: string[]): Consent {
  if (!commands.length) return { commands };
  // `mission answer` and a later run have neither this session's mode nor this command line, and would ask again.
  const given = ports.settings.commandLine();
  const allowedNow = (given.ok && given.value.allowedChecks) || [];
  ports.approvals.approve(
    ports.host.bypass ? commands : commands.filter((command) => isAllowedCheck(command, allowedNow)),
  );
  const sandbox = ports.host.isSandboxed(ownerOf(m)) || undefined;
  const isApproved = ports.approvals.isApproved(sandbox);
  const allowed = sandbox ? [] : ports.settings.of(m).allowedChecks;
  const left = commands.filter((command) => !isApproved(command) && !isAllowedCheck(command, allowed));
  return { commands: left, sandbox: left.length ? sandbox : undefined };
}

/** Keeps the question about unapproved checks true to the plan, and takes it back once a setting has answered it. */
export function consentUpkeep(ports: Ports, m: Mission): Event[] {
  if (!isActive(m)) return [];
  const asked = m.conversation.questions.find(({ kind }) => kind === 'consent');
  const withdrawn: Event[] = asked ? [{ type: 'withdrawn', kind: 'consent' }] : [];
  if (m.planning.proposal) {
    const { plan, concerns } = m.planning.proposal;
    return asked && !concerns.length && !unapproved(ports, m, commandsIn(plan)).commands.length
      ? [{ type: 'planned', plan }, ...withdrawn]
      : [];
  }
  const plan = planOf(m);
  const needed = unapproved(ports, m, plan ? union(commandsIn(plan), wideChecks(m)) : []).commands;
  if (!needed.length) return withdrawn;
  const due = unapproved(ports, m, union(needed, mayOfferSuites(m) ? (m.planning.suites?.unapproved ?? []) : []));
  return isDeepStrictEqual(due.commands, asked?.commands) && due.sandbox === asked?.sandbox
    ? []
    : [...withdrawn, { type: 'asked', question: consentQuestion(due) }];
}
