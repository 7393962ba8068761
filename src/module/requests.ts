import type { Dispatcher } from './dispatcher.ts';
import type { Meter } from './meter.ts';
import type { Step, StepStream } from './mods-api.ts';
import type { Session } from './session.ts';
import type { Turns } from './turns.ts';

/** Returns what sends a request to a model: the orchestrator's gets its model, and each is counted. */
export function requestsOn(
  session: Pick<Session, 'server'>,
  meter: Meter,
  turns: Turns,
  dispatcher: Dispatcher,
): (step: Step, send: (step: Step) => StepStream) => StepStream {
  return async function* (step, send) {
    const own = turns.replyTo(step);
    if (own) return yield* own;
    const { agentId, model, effort } = step;
    const asked = agentId ? undefined : session.server()?.connection.ask('model', model);
    const [chosen] = await Promise.all([asked, meter.open()]);
    // A model that takes no effort has none here.
    const result = yield* send({
      ...step,
      model: chosen?.model ?? model,
      effort: effort && (chosen?.effort ?? effort),
    });
    if (result.usage) await meter.count(agentId, result.usage);
    if (agentId && !result.stopReason) await dispatcher.beforeCutShort(agentId);
    // The Stop gate may follow, and write the summary.
    if (!agentId && result.stopReason !== 'tool_use') await meter.flush();
    return result;
  };
}
