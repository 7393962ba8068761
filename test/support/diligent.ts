import { readReport } from '../../src/engine/gate/read-reply.ts';
import { type Actor, BRIEF, type Cast } from '../../src/scripted/cast.ts';
import { call, type Reply } from '../../src/scripted/replies.ts';

const meant = new WeakSet<Reply>();

/** `yield unseen(report())` passes the work with no tool call first. */
export function unseen(reply: Reply) {
  meant.add(reply);
  return reply;
}

function isBarePass(reply: Reply | undefined) {
  if (reply?.kind !== 'message' || meant.has(reply)) return false;
  if (reply.calls.some(({ name }) => name !== 'SubagentHandback')) return false;
  const report = readReport(String(reply.calls[0]?.input.message ?? reply.text));
  return report.ok && report.value.verdict === 'PASS';
}

const diligent = (actor: Actor): Actor =>
  async function* (opening) {
    const script = actor(opening);
    let step = await script.next(opening);
    if (BRIEF.exec(opening.text)?.[1] === 'validator' && !step.done && isBarePass(step.value))
      yield call('Read', { file_path: '.mission/state.json', limit: 1 });
    while (!step.done) {
      const reply = step.value;
      let heard = yield reply;
      step = await script.next(heard);
      while (step.done && heard.text.includes('sent back (unproven)')) heard = yield reply;
    }
  };

/**
 * The gate sends back a PASS that no tool call led to, and work with a gap. Most tests are about something else, so their
 * validators make one call, and an agent with no lines left stands by its reply.
 */
export const withDiligentValidators = (cast: Cast): Cast =>
  Object.fromEntries(
    Object.entries(cast).map(([name, actor]) => [name, actor && name !== 'main' ? diligent(actor) : actor]),
  );
