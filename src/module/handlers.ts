import { BUTTON_NOTICE } from '../engine/host/notifications.ts';
import { dispatcherOn } from './dispatcher.ts';
import type { Host } from './host.ts';
import { trackJudgedCalls } from './judged-calls.ts';
import { meterOn } from './meter.ts';
import type { ToolDecision, ToolEvent } from './mods-api.ts';
import type { GuardReply } from './protocol.ts';
import { requestsOn } from './requests.ts';
import { type HookServer, trackSession } from './session.ts';
import { turnsOn } from './turns.ts';
import { withholdingOn } from './withhold.ts';

/** `type` is missing for an agent whose start the module did not see. */
export type Caller = { agent?: string; type?: string; cwd: Promise<string | undefined> };

/** Joins our reply to the other hooks' as the host would: a denial beats a question, which beats an allowance. */
export function joined({ allow, deny, ask, context }: GuardReply, others: ToolDecision): ToolDecision {
  const notes = context ? { additionalContext: [context, ...(others.additionalContext ?? [])] } : {};
  if (others.deny !== undefined) return { ...others, ...notes };
  if (!(deny || ask)) return { ...others, ...notes, ...(allow && others.ask === undefined && { allow: true }) };
  const { allow: _allow, ask: _ask, ...rest } = others;
  return { ...rest, ...notes, ...(deny ? { deny } : { ask }) };
}

/** What the module does on a request, on a tool call and on a press of a button. */
export function createHandlers(host: Host, isSeen: () => boolean) {
  const session = trackSession(host, isSeen);
  const judged = trackJudgedCalls(host);
  const meter = meterOn(host, session, (agent) => dispatcher.beforeCutShort(agent).then(() => host.stopAgent(agent)));
  const turns = turnsOn(host);
  const dispatcher = dispatcherOn(host, turns, { isSeen, beforeEach: meter.flush });

  async function ask(
    { connection, base }: HookServer,
    event: ToolEvent,
    caller: Caller,
  ): Promise<GuardReply | undefined> {
    const { tool: tool_name, tool_use_id, ...tool_input } = event;
    if (caller.agent && !caller.type) return undefined;
    const agent = caller.agent && { agent_id: caller.agent, agent_type: caller.type };
    return connection.ask('judge', { ...base, ...agent, cwd: await caller.cwd, tool_name, tool_use_id, tool_input });
  }

  async function judge(
    event: ToolEvent,
    caller: Caller | undefined,
    others: () => Promise<ToolDecision>,
  ): Promise<ToolDecision> {
    const id = event.tool_use_id;
    const server = session.server();
    try {
      // The call is marked as judged while the server works, and unmarked if it gives no answer.
      const [reply] =
        server && caller ? await Promise.all([ask(server, event, caller), judged.enter(id, server.signature)]) : [];
      if (!reply) await judged.enter(id, undefined);
      return joined(reply ?? {}, await others());
    } finally {
      judged.leave(id);
    }
  }

  /** The folder is asked for now and awaited later, while the host checks the call's arguments. */
  const callerNow = (agent: string | undefined, type: string | undefined): Caller => ({
    agent,
    type,
    cwd: host.cwd().catch(() => undefined),
  });

  async function stop(): Promise<void> {
    const turn = turns.running();
    await session.sync();
    const agents = session.view()?.agents ?? [];
    const outcome = await session.server()?.connection.ask('stop', null);
    if (!outcome) return host.toast('The mission could not be stopped from here. Type /exit-mission.');
    host.toast(outcome);
    // Work that has ended meanwhile refuses to be stopped.
    await Promise.allSettled([turn && host.abortTurn(turn), ...agents.map(host.stopAgent), session.sync()]);
  }

  async function answer(question: string, choice: string): Promise<void> {
    const answered = await session.server()?.connection.ask('answer', { question, choice });
    if (answered === 'engine') void dispatcher.hear({ kind: 'answered' });
    else if (answered === 'orchestrator')
      void host.wake(BUTTON_NOTICE, `Pressed "${choice}"`).catch(() => host.toast('Answered. Type "continue".'));
    else host.toast(answered ? 'That question is closed already.' : 'That did not work. Type your answer.');
    await session.sync();
  }

  return {
    ...session,
    dispatcher,
    request: requestsOn(session, meter, turns, dispatcher),
    turns,
    callerNow,
    judge,
    answer,
    withhold: withholdingOn(session),
    stop,
    openPane: host.openPane,
  };
}

export type Handlers = ReturnType<typeof createHandlers>;
