import type { KeepOpen } from './keep-open.ts';
import type { Meter } from './meter.ts';
import type { Step, StepStream } from './mods-api.ts';
import type { Session } from './session.ts';

/** Returns what sends a request to a model: the orchestrator's gets its model, and each is counted. */
export function requestsOn(
  session: Pick<Session, 'server'>,
  meter: Meter,
  keepOpen: KeepOpen,
): (step: Step, send: (step: Step) => StepStream) => StepStream {
  return async function* (step, send) {
    const own = keepOpen.replyTo(step);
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
    if (agentId && !result.stopReason) await keepOpen.before(agentId);
    // The Stop gate may follow, and write the summary.
    if (!agentId && result.stopReason !== 'tool_use') await meter.flush();
    return result;
  };
}
