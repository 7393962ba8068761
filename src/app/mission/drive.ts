import { isDeepStrictEqual } from 'node:util';
import type { Offer } from '../../engine/mission/schedule/eligibility.ts';
import { nextStep, type Step } from '../../engine/mission/schedule/next-step.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import type { Ports } from '../ports.ts';
import { advance } from './advance.ts';

/** What starts agents when no model does: the module in a session, or `mission run --direct`. */
export type Starter = {
  mayStart(m: Mission, offers: Offer[]): boolean;
  /** Gives the reason for each agent that did not start. */
  start(offers: Offer[]): Promise<string[]>;
};

/** `refusal` is why nothing runs, though `step` offers an agent. */
export type Driven = { m: Mission; step: Step; refusal?: string };

/** Takes the mission's steps, and starts the agents that they offer, until it has to wait for someone. */
export async function drive(ports: Ports, starter: Starter): Promise<Driven> {
  for (let refused: { offers: Offer[]; reason?: string } | undefined; ; ) {
    const m = await advance(ports, await ports.journal.read());
    const step = nextStep(m, ports.now());
    if (step.kind !== 'dispatch' || !starter.mayStart(m, step.offers)) return { m, step };
    const { offers } = step;
    // A refusal often changes the offer, as when the checks before a dispatch reopen a feature.
    if (isDeepStrictEqual(offers, refused?.offers))
      return { m, step, refusal: m.agents.leases.length ? undefined : refused?.reason };
    const reasons = await starter.start(offers);
    refused = reasons.length === offers.length ? { offers, reason: reasons[0] } : undefined;
  }
}
