import { openStop, type Stop } from '../../engine/gate/stop.ts';
import { unnamedCommandQueued } from '../../engine/host/transcript.ts';
import { nextStep, waitsForLimit } from '../../engine/mission/schedule/next-step.ts';
import { featuresOf, type Mission } from '../../engine/mission/state/mission.ts';
import { counted, duration, lines, oneLine } from '../../engine/wording.ts';
import { unmark } from '../../io/host/markers.ts';
import { tailOf } from '../../io/host/transcript.ts';
import type { Project } from '../../io/project.ts';
import { flagsOn } from '../../views/flags.ts';
import { pauseText } from '../../views/next-line.ts';
import { closeGate } from '../gates/stop.ts';
import { transact, update } from '../mission/transact.ts';
import { identify } from '../session/identity.ts';
import { tell } from '../session/tell.ts';
import type { HookCall } from './hook-call.ts';
import { keepTurnOpen } from './keep-turn.ts';
import type { Reply } from './reply.ts';
import { awaitGates } from './slow-gate.ts';
import { catchUp } from './transcript.ts';

const QUEUE_TAIL_BYTES = 256 * 1024;

export async function onStop(call: HookCall, stop: Stop): Promise<Reply | undefined> {
  const identity = await identify(call);
  if (!identity) return undefined;
  const { project, caller, guardState } = identity;
  // In a direct run an agent is a session's main thread, so it ends with Stop.
  if (caller.kind === 'holder')
    return (await import('../gates/handoff.ts')).judgeAgent(project, caller.holder.id, {
      message: stop.message,
      transcript: call.transcript,
    });
  if (caller.kind !== 'orchestrator') return stop.running.length ? undefined : void unmark(call.env, call.session);
  if (guardState.damage) return { banner: `[MISSION] The mission cannot go on. ${guardState.damage}` };

  await catchUp(project, call);
  await awaitGates(project, (agent) => !stop.running.includes(agent));
  const { m, result: outcome } = await transact(project, (now, record) => {
    const opened = openStop(now, stop);
    record(opened.events);
    return opened.outcome;
  });
  if (outcome === 'wait') await keepTurnOpen(call, stop.running);
  if (outcome === 'wait' || !m.active) return undefined;
  const waiting = unnamedCommandQueued(tailOf(call.transcript, QUEUE_TAIL_BYTES).lines, m.resumedAt);
  return outcome === 'pause' || m.questions.length || waiting || waitsForLimit(m, Date.now())
    ? pause(project)
    : judgeStop(project, call, stop);
}

async function pause(project: Project, notice?: string): Promise<Reply> {
  return { banner: lines(pauseText(await update(project, () => [{ type: 'turn-ended', paused: true }])), notice) };
}

async function judgeStop(project: Project, call: HookCall, { message }: Stop): Promise<Reply | undefined> {
  // The person may type /exit-mission while the checks run, and `identify` looks for that.
  const { m, refusal, notice } = await closeGate(project, call.session, { message, transcript: call.transcript }, () =>
    identify(call),
  );
  if (m.completedAt) {
    unmark(call.env, call.session);
    return { banner: lines(completionText(m, m.completedAt), notice) };
  }
  if (m.active && m.questions.length) return pause(project, notice);
  return refusal ? { context: tell(project, m, oneLine(`${refusal} ${causeOf(m)}`, 1500)), banner: notice } : undefined;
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
