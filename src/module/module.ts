import { type Actions, drawBand, drawPane } from './draw.ts';
import { hostOf } from './host.ts';
import type { On } from './mods-api.ts';
import { type Caller, type Resident, residentOn } from './server.ts';

const UNJUDGED = '[MISSION GUARD] guard-failed: The call was not judged, so it is refused. Try it again.';

/**
 * Runs inside Claude Code. It carries tool calls to a held Node child and draws what the child sends; it decides nothing.
 *
 * It must have no slash command. While any module hooks `command.run`, `prompt.submit` or `session.append`, the host
 * leaves queued commands out of the transcript, the only place where an `/exit-mission` typed mid-turn can be seen.
 */
export function register(on: On): void {
  const agentTypes = new Map<string, string>();
  const callers = new Map<string, Caller>();
  let resident: Resident | undefined;
  let mainTurn: string | undefined;
  let seen = false;

  on('session.start', async ($, e, next) => {
    const host = hostOf($);
    // An earlier copy of the module may have been lost in mid-call.
    await Promise.all([host.setJudged(undefined), host.setWithholds(undefined)]);
    if (await host.isOff()) return next(e);
    resident = residentOn(host, () => seen);
    await resident.sync();
    return next(e);
  });

  on('session.end', (_$, e, next) => {
    resident?.reset();
    return next(e);
  });

  // Markers are made by the hooks of a session's start and of a prompt, so an idle session is looked at only after those.
  on('classic.SessionStart', (_$, e, next) => next(e).finally(() => resident?.sync()));

  on('turn.start', async (_$, e, next) => {
    if (!e.agentId) {
      mainTurn = e.turnId;
      await resident?.sync();
    }
    return next(e);
  });

  on('classic.SubagentStart', (_$, e, next) => {
    agentTypes.set(e.agent_id, e.agent_type);
    return next(e);
  });

  // Only this event says who is calling, and only the next can stand beside the other PreToolUse hooks.
  on('tool.call', (_$, e, next) => {
    if (!resident) return next(e);
    const { held, callerNow, withhold } = resident;
    if (held()) callers.set(e.tool_use_id, callerNow(e.agentId, e.agentId && agentTypes.get(e.agentId)));
    // Even with no child yet: a mission's first call can begin before one is held, and end after.
    return next(e)
      .finally(() => callers.delete(e.tool_use_id))
      .then((outcome) => withhold(e.tool, outcome));
  });

  on('classic.PreToolUse', (_$, e, next) =>
    resident ? resident.judge(e, callers.get(e.tool_use_id), () => next(e)) : next(e),
  ).catch((_$, e, next) => (resident?.held() ? { deny: UNJUDGED } : next(e)));

  const actions: Actions = {
    open: () => resident?.openPane(),
    stop: () => resident?.stop(mainTurn),
    answer: (question, choice) => resident?.answer(question, choice),
  };

  on('ui.render', { component: 'AbovePrompt' }, ($, e, next) => {
    seen = true;
    const view = resident?.view();
    return view?.active ? drawBand($.ui.resolve(e), view, actions) : next(e);
  });

  on('ui.render', { component: 'Pane', requestId: 'mission' }, ($, e) =>
    drawPane($.ui.resolve(e), resident?.view(), actions),
  );
}
