import { openStop, type Stop } from '../engine/gate/stop.ts';
import { featuresOf, type Mission } from '../engine/mission/mission.ts';
import { nextStep, waitsForLimit } from '../engine/mission/next-step.ts';
import { unnamedCommandQueued } from '../engine/mission/transcript.ts';
import { counted, duration, lines, oneLine } from '../engine/wording.ts';
import { unmark } from '../io/markers.ts';
import type { Site } from '../io/site.ts';
import { tailOf } from '../io/transcript.ts';
import { flagsOn } from '../views/flags.ts';
import { pauseText } from '../views/next-line.ts';
import { closeGate } from './close-gate.ts';
import { catchUp } from './conversation.ts';
import type { HookCall } from './hook-call.ts';
import { keepTurnOpen } from './keep-turn.ts';
import type { Reply } from './reply.ts';
import { seatOf } from './seat.ts';
import { awaitGates } from './slow-gate.ts';
import { tell } from './tell.ts';
import { transact, update } from './transact.ts';

const QUEUE_TAIL_BYTES = 256 * 1024;

export async function onStop(call: HookCall, stop: Stop): Promise<Reply | undefined> {
  const seat = await seatOf(call);
  if (!seat) return undefined;
  const { site, caller, watch } = seat;
  // In a direct run an agent is a session's main thread, so it ends with Stop.
  if (caller.kind === 'holder')
    return (await import('./handoff-gate.ts')).judgeAgent(site, caller.holder.id, {
      message: stop.message,
      transcript: call.transcript,
    });
  if (caller.kind !== 'orchestrator') return stop.running.length ? undefined : void unmark(call.env, call.session);
  if (watch.damage) return { banner: `[MISSION] The mission cannot go on. ${watch.damage}` };

  await catchUp(site, call);
  await awaitGates(site, (agent) => !stop.running.includes(agent));
  const { m, result: outcome } = await transact(site, (now, record) => {
    const opened = openStop(now, stop);
    record(opened.events);
    return opened.outcome;
  });
  if (outcome === 'wait') await keepTurnOpen(call, stop.running);
  if (outcome === 'wait' || !m.active) return undefined;
  const waiting = unnamedCommandQueued(tailOf(call.transcript, QUEUE_TAIL_BYTES).lines, m.resumedAt);
  return outcome === 'pause' || m.questions.length || waiting || waitsForLimit(m, Date.now())
    ? pause(site)
    : judgeStop(site, call, stop);
}

async function pause(site: Site, notice?: string): Promise<Reply> {
  return { banner: lines(pauseText(await update(site, () => [{ type: 'turn-ended', paused: true }])), notice) };
}

async function judgeStop(site: Site, call: HookCall, { message }: Stop): Promise<Reply | undefined> {
  // The person may type /exit-mission while the checks run, and `seatOf` looks for that.
  const { m, refusal, notice } = await closeGate(site, call.session, { message, transcript: call.transcript }, () =>
    seatOf(call),
  );
  if (m.completedAt) {
    unmark(call.env, call.session);
    return { banner: lines(completionText(m, m.completedAt), notice) };
  }
  if (m.active && m.questions.length) return pause(site, notice);
  return refusal ? { context: tell(site, m, oneLine(`${refusal} ${causeOf(m)}`, 1500)), banner: notice } : undefined;
}

/** Why there is work left that the orchestrator could not know of. */
function causeOf(m: Mission): string {
  const step = nextStep(m, Date.now());
  const [offer] = step.kind === 'dispatch' ? step.offers : [];
  if (offer?.job === 'revalidate') return 'Files changed after the last PASS.';
  const [findings] = featuresOf(m, offer?.features ?? []).flatMap((feature) => feature.findings ?? []);
  return findings?.startsWith('Reopened') ? (findings.split('\n')[0] ?? '') : '';
}

export function completionText(m: Mission, at: number): string {
  const flags = flagsOn(m, m.features, m.outside).length;
  const look = flags ? `, which lists ${counted(flags, 'thing')} worth a look` : '';
  const left = m.features.filter(({ skipped }) => skipped === 'person').length;
  const done = counted(m.features.filter(({ status }) => status === 'completed').length, 'feature');
  return `[MISSION] ✓ Complete: ${done}${left ? ` (and ${left} that you left out)` : ''} in ${duration(at - m.startedAt)}. Read .mission/summary.md${look}.`;
}
