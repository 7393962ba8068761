import type { Stop } from '../../engine/gate/stop.ts';
import { openStop } from '../../engine/gate/stop.ts';
import { unnamedCommandQueued } from '../../engine/host/transcript.ts';
import { engineDispatches } from '../../engine/mission/schedule/by-engine.ts';
import { nextStep, waitsForLimit } from '../../engine/mission/schedule/next-step.ts';
import { hasQuestion } from '../../engine/mission/state/conversation.ts';
import { isActive, isComplete } from '../../engine/mission/state/lifecycle.ts';
import type { Mission } from '../../engine/mission/state/mission.ts';
import type { LastMessage } from '../jev/consult.ts';
import { advance } from '../mission/advance.ts';
import { transact, update } from '../mission/transact.ts';
import type { Ports } from '../ports.ts';
import { tryToComplete } from './completion.ts';

/** `notice` is for the person. */
export type StopResult = { m: Mission; notice?: string } & (
  | { kind: 'waits-for-agents' | 'left-to-engine' | 'paused' | 'completed' | 'ended' }
  | { kind: 'refused'; reason: string }
);

/**
 * The gate at the end of each of the orchestrator's turns. `beforeDeciding` runs after the checks, which may have taken
 * minutes.
 */
export async function judgeStop(
  ports: Ports,
  owner: string,
  stop: Stop & LastMessage,
  beforeDeciding?: () => Promise<unknown>,
): Promise<StopResult> {
  const { m, result: outcome } = await transact(ports, (now, record) => {
    const opened = openStop(now, stop);
    record(opened.events);
    return opened.outcome;
  });
  if (outcome === 'wait') return { m, kind: 'waits-for-agents' };
  if (!isActive(m)) return { m, kind: 'ended' };
  const mayBeExit = unnamedCommandQueued(ports.host.transcriptTail(stop.transcript), m.lifecycle.resumedAt);
  if (outcome === 'pause' || hasQuestion(m) || mayBeExit || waitsForLimit(m, ports.now())) return pause(ports);
  if (engineGoesOn(ports, engineDispatches(m) ? await advance(ports, m) : m)) return { m, kind: 'left-to-engine' };

  const { message, transcript } = stop;
  const { m: after, refusal, notice } = await tryToComplete(ports, owner, { message, transcript }, beforeDeciding);
  if (isComplete(after)) return { m: after, kind: 'completed', notice };
  if (isActive(after) && hasQuestion(after)) return pause(ports, notice);
  if (engineGoesOn(ports, after)) return { m: after, kind: 'left-to-engine', notice };
  return refusal ? { m: after, kind: 'refused', reason: refusal, notice } : { m: after, kind: 'ended' };
}

const engineGoesOn = (ports: Ports, m: Mission): boolean =>
  engineDispatches(m) && nextStep(m, ports.now()).kind === 'dispatch';

async function pause(ports: Ports, notice?: string): Promise<StopResult> {
  const m = await update(ports, (now) => [
    { type: 'turn-ended', paused: true, held: (engineDispatches(now) && now.conversation.held) || undefined },
  ]);
  return { m, kind: 'paused', notice };
}
