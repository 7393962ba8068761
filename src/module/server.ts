import { BUTTON_NOTICE } from '../engine/host/notifications.ts';
import { claimsOn } from './claims.ts';
import type { Host } from './host.ts';
import { type Held, keeperOn } from './keeper.ts';
import type { ToolDecision, ToolEvent } from './mods-api.ts';
import type { Ruling } from './protocol.ts';
import { withholdingOn } from './withhold.ts';

/** `type` is missing for an agent whose start the module did not see. */
export type Caller = { agent?: string; type?: string; cwd: Promise<string | undefined> };

/** Joins the child's ruling to the other hooks' as the host would: a denial beats a question, which beats an allowance. */
export function joined({ deny, ask, context }: Ruling, others: ToolDecision): ToolDecision {
  const notes = context ? { additionalContext: [context, ...(others.additionalContext ?? [])] } : {};
  if (others.deny !== undefined || !(deny || ask)) return { ...others, ...notes };
  const { allow: _allow, ask: _ask, ...rest } = others;
  return { ...rest, ...notes, ...(deny ? { deny } : { ask }) };
}

export function residentOn(host: Host, isSeen: () => boolean) {
  const keeper = keeperOn(host, isSeen);
  const claims = claimsOn(host);

  async function ask({ link, base }: Held, event: ToolEvent, caller: Caller): Promise<Ruling | undefined> {
    const { tool: tool_name, tool_use_id, ...tool_input } = event;
    if (caller.agent && !caller.type) return undefined;
    const agent = caller.agent && { agent_id: caller.agent, agent_type: caller.type };
    return link.ask('judge', { ...base, ...agent, cwd: await caller.cwd, tool_name, tool_use_id, tool_input });
  }

  async function judge(
    event: ToolEvent,
    caller: Caller | undefined,
    others: () => Promise<ToolDecision>,
  ): Promise<ToolDecision> {
    const id = event.tool_use_id;
    const held = keeper.held();
    try {
      // The claim is made while the child thinks, and taken back if it gives no answer.
      const [ruling] =
        held && caller ? await Promise.all([ask(held, event, caller), claims.enter(id, held.signature)]) : [];
      if (!ruling) await claims.enter(id, undefined);
      return joined(ruling ?? {}, await others());
    } finally {
      claims.leave(id);
    }
  }

  /** The folder is asked for now and awaited later, while the host checks the call's arguments. */
  const callerNow = (agent: string | undefined, type: string | undefined): Caller => ({
    agent,
    type,
    cwd: host.cwd().catch(() => undefined),
  });

  async function stop(turn: string | undefined): Promise<void> {
    await keeper.sync();
    const agents = keeper.view()?.agents ?? [];
    const outcome = await keeper.held()?.link.ask('stop', null);
    if (!outcome) return host.toast('The mission could not be stopped from here. Type /exit-mission.');
    host.toast(outcome);
    // Work that has ended meanwhile refuses to be stopped.
    await Promise.allSettled([turn && host.abortTurn(turn), ...agents.map(host.stopAgent), keeper.sync()]);
  }

  async function answer(question: string, choice: string): Promise<void> {
    const answered = await keeper.held()?.link.ask('answer', { question, choice });
    if (answered)
      void host.wake(BUTTON_NOTICE, `Pressed "${choice}"`).catch(() => host.toast('Answered. Type "continue".'));
    else host.toast(answered === false ? 'That question is closed already.' : 'That did not work. Type your answer.');
    await keeper.sync();
  }

  return { ...keeper, callerNow, judge, answer, withhold: withholdingOn(keeper), stop, openPane: host.openPane };
}

export type Resident = ReturnType<typeof residentOn>;
