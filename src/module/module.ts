import { roleOfType } from '../engine/host/agent-type.ts';
import { type Actions, drawBand, drawPane } from './draw.ts';
import { type Caller, createHandlers, type Handlers } from './handlers.ts';
import { hostOf, waitInHook } from './host.ts';
import type { On } from './mods-api.ts';

const UNJUDGED = '[MISSION GUARD] guard-failed: The call was not judged, so it is refused. Try it again.';
const TURN_ENDINGS = {
  answer: 'turn-ended',
  aborted: 'turn-interrupted',
  refusal: 'turn-failed',
  error: 'turn-failed',
} as const;

/**
 * Runs inside Claude Code. It carries tool calls to the hook server, draws what that sends, and starts the agents that
 * the driver asks for; it decides nothing.
 *
 * It must have no slash command. While any module hooks `command.run`, `prompt.submit` or `session.append`, the host
 * leaves queued commands out of the transcript, the only place where an `/exit-mission` typed mid-turn can be seen.
 */
export function register(on: On): void {
  const agentTypes = new Map<string, string>();
  const callers = new Map<string, Caller>();
  let handlers: Handlers | undefined;
  let seen = false;

  on('session.start', async ($, e, next) => {
    const host = hostOf($);
    // An earlier copy of the module may have been lost in mid-call.
    await Promise.all([host.setJudged(undefined), host.setWithholds(undefined), host.setModule(undefined)]);
    if (await host.isOff()) return next(e);
    handlers = createHandlers(host, () => seen);
    await Promise.all([handlers.sync(), host.setModule((await host.hookEnv()).CLAUDE_PID)]);
    return next(e);
  });

  on('session.end', (_$, e, next) => {
    handlers?.reset();
    return next(e);
  });

  // Markers are made by the hooks of a session's start and of a prompt, so an idle session is looked at only after those.
  on('classic.SessionStart', (_$, e, next) => next(e).finally(() => handlers?.sync()));

  on('turn.start', async (_$, e, next) => {
    if (!e.agentId) {
      handlers?.turns.began(e);
      await handlers?.sync();
    }
    return next(e);
  });

  on('turn.step', async function* (_$, e, next) {
    return yield* handlers?.server() ? handlers.request(e, next) : next(e);
  });

  // Both of these wait, since `claude -p` exits once no turn and no agent is running.
  on('turn.complete', async ($, e, next) => {
    if (e.agentId || !handlers) return next(e);
    const result = await next(e);
    handlers.turns.ended();
    if (handlers.server()) await waitInHook(hostOf($), handlers.dispatcher.hear({ kind: TURN_ENDINGS[e.reason] }));
    return result;
  });

  on('agent.report', async ($, e, next) => {
    if (!handlers || !roleOfType(e.subagentType)) return next(e);
    const { hear, started } = handlers.dispatcher;
    const notice = { agent: e.agentId, status: e.status === 'stopped' ? 'killed' : e.status };
    await waitInHook(hostOf($), hear({ kind: 'agent-ended', notice }));
    return started(e.agentId) ? { consumed: 'Mission has judged and recorded it.' } : next(e);
  });

  on('classic.SubagentStart', (_$, e, next) => {
    agentTypes.set(e.agent_id, e.agent_type);
    return next(e);
  });

  // Only this event says who is calling, and only the next can stand beside the other PreToolUse hooks.
  on('tool.call', (_$, e, next) => {
    if (!handlers) return next(e);
    const { server, callerNow, withhold } = handlers;
    if (server()) callers.set(e.tool_use_id, callerNow(e.agentId, e.agentId && agentTypes.get(e.agentId)));
    // Even with no hook server yet: a mission's first call can begin before one starts, and end after.
    return next(e)
      .finally(() => callers.delete(e.tool_use_id))
      .then((outcome) => withhold(e.tool, outcome));
  });

  on('classic.PreToolUse', (_$, e, next) =>
    handlers ? handlers.judge(e, callers.get(e.tool_use_id), () => next(e)) : next(e),
  ).catch((_$, e, next) => (handlers?.server() ? { deny: UNJUDGED } : next(e)));

  const actions: Actions = {
    open: () => handlers?.openPane(),
    stop: () => handlers?.stop(),
    answer: (question, choice) => handlers?.answer(question, choice),
  };

  on('ui.render', { component: 'AbovePrompt' }, ($, e, next) => {
    seen = true;
    const view = handlers?.view();
    return view?.active ? drawBand($.ui.resolve(e), view, actions) : next(e);
  });

  on('ui.render', { component: 'Pane', requestId: 'mission' }, ($, e) =>
    drawPane($.ui.resolve(e), handlers?.view(), actions),
  );
}
