import { claimsOn } from './claims.ts';
import type { Host } from './host.ts';
import { keeperOn } from './keeper.ts';
import type { ToolDecision, ToolEvent } from './mods-api.ts';
import type { Ruling } from './protocol.ts';

/** `type` is missing for an agent whose start the module did not see. */
export type Caller = { agent?: string; type?: string };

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

  async function judge(
    event: ToolEvent,
    caller: Caller | undefined,
    others: () => Promise<ToolDecision>,
  ): Promise<ToolDecision> {
    const { tool, tool_use_id: id, ...input } = event;
    const held = keeper.held();
    const known = caller && (!caller.agent || caller.type);
    const ruling = known
      ? await held?.link.ask('judge', {
          ...held.base,
          ...(caller.agent && { agent_id: caller.agent, agent_type: caller.type }),
          cwd: await host.cwd(),
          tool_name: tool,
          tool_use_id: id,
          tool_input: input,
        })
      : undefined;
    return joined(ruling ?? {}, await claims(id, ruling && held?.signature, others));
  }

  async function stop(turn: string | undefined): Promise<void> {
    await keeper.sync();
    const agents = keeper.view()?.agents ?? [];
    const outcome = await keeper.held()?.link.ask('stop', null);
    if (!outcome) return host.toast('The mission could not be stopped from here. Type /exit-mission.');
    host.toast(outcome);
    // Work that has ended meanwhile refuses to be stopped.
    await Promise.allSettled([turn && host.abortTurn(turn), ...agents.map(host.stopAgent), keeper.sync()]);
  }

  return { ...keeper, judge, stop, openPane: host.openPane };
}

export type Resident = ReturnType<typeof residentOn>;
