import type { Formatting } from '../../engine/guard/formatting.ts';
import { awaitFormatter, isFormatterAwaited } from '../../io/host/markers.ts';
import { type Identity, identifyMember } from '../session/identity.ts';
import { notesOf } from '../store/notes.ts';
import type { HookCall } from './hook-call.ts';

// A formatter's work lies between two snapshots. The second is taken at PostToolUse. A failed command fires another
// event, and a hook on that would cost every session a shell, so then it waits for the agent's next call or its gate.

const isRunning = ({ project }: Identity, lease: string): boolean => !!notesOf(project).formatterRun(lease).read();

export const ranFormatter = (identity: Identity): boolean =>
  identity.caller.kind === 'holder' && isRunning(identity, identity.caller.holder.id);

async function useCase({ project }: Identity) {
  const ports = (await import('../real-ports.ts')).portsOf(project);
  return { ports, ...(await import('../workspace/formatting.ts')) };
}

export async function beforeFormatter(identity: Identity, call: HookCall, formatting: Formatting): Promise<void> {
  if (identity.caller.kind !== 'holder') return;
  const { ports, beginFormatting } = await useCase(identity);
  await beginFormatting(ports, identity.caller.holder.id, formatting);
  awaitFormatter(call.env, call.session, true);
}

export async function afterFormatter(identity: Identity, { env, session }: HookCall): Promise<void> {
  const { caller, guardState } = identity;
  if (caller.kind === 'holder' && ranFormatter(identity)) {
    const { ports, endFormatting } = await useCase(identity);
    await endFormatting(ports, caller.holder.id);
  }
  if (!guardState.holders.some(({ id }) => isRunning(identity, id))) awaitFormatter(env, session, false);
}

/** At PostToolUse, which also runs to withhold secrets. */
export async function onCallEnded(call: HookCall): Promise<void> {
  const identity = isFormatterAwaited(call.env, call.session) && (await identifyMember(call));
  if (identity) await afterFormatter(identity, call);
}
