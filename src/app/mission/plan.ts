import { mayOfferSuites } from '../../engine/checks/usual-suites.ts';
import type { Consent } from '../../engine/mission/conversation/questions.ts';
import { reviewPlan } from '../../engine/mission/schedule/plan-review.ts';
import { isActive } from '../../engine/mission/state/lifecycle.ts';
import { hasPlan, type Mission } from '../../engine/mission/state/mission.ts';
import type { Plan } from '../../engine/plan/plan.ts';
import { commandsIn } from '../../engine/plan/plan.ts';
import { union } from '../../engine/union.ts';
import { unapproved } from '../checks/consent.ts';
import { forgottenSuites } from '../checks/usual-suites.ts';
import type { Ports } from '../ports.ts';
import { advance } from './advance.ts';
import { transact } from './transact.ts';

export type Proposed = { ok: true; consent: Consent & { concerns: string[] } } | { ok: false; refusals: string[] };

/** Keeps a plan that the tool call `id` is about to write, and says what in it needs the person's yes. */
export async function proposePlan(ports: Ports, id: string, plan: Plan): Promise<Proposed> {
  const known = await ports.journal.read();
  const suites = mayOfferSuites(known) ? await forgottenSuites(ports, known, plan) : [];
  const { result } = await transact(ports, (m, record): Proposed => {
    const { refusals, needsApproval: concerns } = reviewPlan(m, plan);
    if (refusals.length) return { ok: false, refusals };
    const own = unapproved(ports, m, commandsIn(plan)).commands;
    // The usual suite alone is worth a question only once, and only to someone who is there.
    const asks = own.length + concerns.length > 0 || (ports.host.attended && !hasPlan(m) && !m.planning.proposal);
    const consent = { ...unapproved(ports, m, asks ? union(own, suites) : []), concerns };
    if (m.planning.proposal) record([{ type: 'withdrawn', kind: 'consent' }]);
    record([{ type: 'proposed', id, plan, ...consent }]);
    return { ok: true, consent };
  });
  return result;
}

/** The write has landed, which shows that the person agreed. Gives the mission if it has a new plan. */
export async function acceptPlan(ports: Ports, id: string): Promise<Mission | undefined> {
  const { m } = await transact(ports, (now, record) => {
    const { proposal } = now.planning;
    if (!isActive(now) || proposal?.id !== id) return;
    ports.approvals.approve(proposal.commands, proposal.sandbox);
    record([{ type: 'planned', plan: proposal.plan }]);
  });
  // Another process may have seen the file first, and taken the plan from there.
  return m.planning.accepted === id ? advance(ports, m) : undefined;
}
