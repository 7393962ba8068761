import type { Notice } from '../../engine/host/notifications.ts';
import type { Event } from '../../engine/journal/events.ts';
import {
  engineDispatches,
  engineMustWait,
  ifAgentsKeepFailing,
  mayNeedPlanning,
} from '../../engine/mission/schedule/by-engine.ts';
import type { Offer } from '../../engine/mission/schedule/eligibility.ts';
import { cutShort } from '../../engine/mission/schedule/endings.ts';
import { NEEDS_ORCHESTRATOR } from '../../engine/mission/schedule/next-step.ts';
import { hasQuestion } from '../../engine/mission/state/conversation.ts';
import { isActive, ownerOf } from '../../engine/mission/state/lifecycle.ts';
import { hasPlan, type Mission } from '../../engine/mission/state/mission.ts';
import type { UsageLimit } from '../../engine/mission/state/spending.ts';
import { clip } from '../../engine/wording.ts';
import { pauseText } from '../../views/next-line.ts';
import type { Ports } from '../ports.ts';
import { recordNotices } from './agent-news.ts';
import { takeBanners } from './banners.ts';
import { type Driven, drive } from './drive.ts';
import { update } from './transact.ts';

/** Why the engine looks for work. */
export type Occasion =
  | { kind: 'agent-ended'; notice: Notice & { limit?: UsageLimit } }
  /** The last two end a turn with no Stop gate. */
  | { kind: 'turn-ended' | 'turn-interrupted' | 'turn-failed' }
  | { kind: 'answered' | 'limit-over' };

/** The orchestrator's session, as the module offers it. */
export type Session = {
  /** The orchestrator is in a turn, in which it may change the plan. */
  busy: boolean;
  /** Gives the host's reason if the agent did not start. */
  spawn(offer: Offer): Promise<string | undefined>;
  show(text: string): void;
};

/** `wake` starts a turn of the orchestrator's, and `pause` says why the mission has paused. At `retryAt` a usage limit is over. */
export type Then = { wake?: boolean; pause?: string; retryAt?: number };

const turnEnded = ({ conversation: { held } }: Mission, paused: boolean): Event[] => [
  { type: 'turn-ended', paused, held },
];

/** Starts what is due in the orchestrator's session, and says whether only the orchestrator can go on. */
export async function driveSession(ports: Ports, occasion: Occasion, session: Session): Promise<Then> {
  const before = await ports.journal.read();
  const showBanners = (...agents: string[]): void =>
    session.show(takeBanners(ports.notes, [...agents, ownerOf(before)]));
  if (occasion.kind === 'agent-ended') {
    const { agent } = occasion.notice;
    // The orchestrator hears of its own agents from the host.
    if (!before.agents.runs.findLast((run) => run.agent === agent)?.byEngine) return {};
    showBanners(agent);
  }
  const known = await takeIn(ports, before, occasion);
  if (!isActive(known) || session.busy || occasion.kind === 'turn-failed') return {};
  if (occasion.kind === 'turn-interrupted') {
    if (engineDispatches(known) && hasPlan(known)) session.show(pauseText(known));
    return {};
  }
  const hasNews = (m: Mission): boolean =>
    m.dispatching.untold.length > 0 || ['answered', 'limit-over'].includes(occasion.kind);
  if (!engineDispatches(known)) return { wake: hasNews(known) && !known.conversation.paused };

  // At the end of its turn the orchestrator has had its chance to plan.
  let hasPlanned = occasion.kind === 'turn-ended';
  const driven = await drive(ports, {
    mayStart: (m, offers) => !engineMustWait(m) && (hasPlanned || !mayNeedPlanning(m, offers)),
    async start(offers) {
      hasPlanned = false;
      const reasons = await Promise.all(offers.map(session.spawn));
      await update(ports, neverStarted);
      showBanners();
      return reasons.filter((reason) => reason !== undefined);
    },
  });
  const { m, step, refusal } = driven;
  if (refusal !== undefined) {
    await update(ports, () => [{ type: 'start-refused', reason: clip(refusal, 600) }]);
    return { wake: true };
  }
  const isNewPause = waitsForPerson(driven) && !before.conversation.paused;
  const pause = isNewPause ? pauseText(await update(ports, (now) => turnEnded(now, true))) : undefined;
  const needsOrchestrator =
    NEEDS_ORCHESTRATOR.includes(step.kind) || (step.kind === 'dispatch' && mayNeedPlanning(m, step.offers));
  return {
    // Only news wakes it, or a Stop gate that cannot run would have it woken for ever.
    wake: needsOrchestrator && hasNews(m) && !engineMustWait(m),
    pause,
    retryAt: step.kind === 'wait' ? step.limit?.until : undefined,
  };
}

const waitsForPerson = ({ m, step }: Driven): boolean =>
  isActive(m) &&
  !m.agents.leases.length &&
  (m.conversation.paused || step.kind === 'ask' || (step.kind === 'wait' && !!step.limit));

/** The host refused these after the guard had let them through. */
const neverStarted = (m: Mission): Event[] =>
  cutShort(
    m.agents.leases.filter(({ byEngine, agent }) => byEngine && !agent),
    'dispatch-failed',
  );

async function takeIn(ports: Ports, m: Mission, occasion: Occasion): Promise<Mission> {
  if (occasion.kind === 'agent-ended') {
    const noted = await recordNotices(ports, [occasion.notice]);
    return occasion.notice.status === 'failed' ? update(ports, ifAgentsKeepFailing) : noted;
  }
  if (occasion.kind === 'turn-ended' || !engineDispatches(m)) return m;
  return update(ports, (now) => {
    // With no reply, nobody knows what the person's words asked for.
    if (occasion.kind === 'turn-failed') return now.conversation.spoke ? turnEnded(now, true) : [];
    if (occasion.kind === 'turn-interrupted') return turnEnded(now, true);
    return occasion.kind === 'limit-over' && !hasQuestion(now) ? turnEnded(now, now.conversation.held) : [];
  });
}
