import type { Stop } from '../../engine/gate/stop.ts';
import { lines, oneLine } from '../../engine/wording.ts';
import { unmark } from '../../io/host/markers.ts';
import { pauseText } from '../../views/next-line.ts';
import { completionText, newWorkText } from '../../views/outcomes.ts';
import { judgeStop } from '../gates/stop.ts';
import { portsOf } from '../real-ports.ts';
import type { Reply } from '../reply.ts';
import { identify } from '../session/identity.ts';
import { tell } from '../session/tell.ts';
import type { HookCall } from './hook-call.ts';
import { keepTurnOpen } from './keep-turn.ts';
import { awaitGates } from './slow-gate.ts';
import { catchUp } from './transcript.ts';

export async function onStop(call: HookCall, stop: Stop): Promise<Reply | undefined> {
  const identity = await identify(call);
  if (!identity) return undefined;
  const { project, caller, guardState } = identity;
  const ports = portsOf(project);
  const { transcript } = call;
  // In a direct run an agent is a session's main thread, so it ends with Stop.
  if (caller.kind === 'holder')
    return (await import('../gates/handoff.ts')).judgeAgent(ports, caller.holder.id, {
      message: stop.message,
      transcript,
    });
  if (caller.kind !== 'orchestrator') return stop.running.length ? undefined : void unmark(call.env, call.session);
  if (guardState.damage) return { banner: `[MISSION] The mission cannot go on. ${guardState.damage}` };

  await catchUp(project, call);
  await awaitGates(project, (agent) => !stop.running.includes(agent));
  // The person may type /exit-mission while the checks run, and `identify` looks for that.
  const result = await judgeStop(ports, call.session, { ...stop, transcript }, () => identify(call));
  const { m, notice } = result;
  switch (result.kind) {
    case 'waits-for-agents':
      return void (await keepTurnOpen(call, stop.running));
    case 'left-to-engine':
      return { banner: notice };
    case 'paused':
      return { banner: lines(pauseText(m), notice) };
    case 'completed':
      unmark(call.env, call.session);
      return { banner: lines(completionText(m, Date.now()), notice) };
    case 'refused':
      return {
        context: tell(project, m, oneLine(`${result.reason} ${newWorkText(m, Date.now())}`, 1500)),
        banner: notice,
      };
    case 'ended':
      return undefined;
  }
}
