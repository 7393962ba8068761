import type { Reply } from '../reply.ts';
import type { Identity } from '../session/identity.ts';
import { writeMemo } from '../session/memo.ts';
import type { ToolCall } from './hook-call.ts';

const REMIND_AFTER_CALLS = 10;

export const isModelUnseen = ({ caller, memo, guardState }: Identity): boolean =>
  caller.kind === 'orchestrator' && !!guardState.model && !memo.modelSeen;

/** Counts a judged call, and adds what its caller is due to hear. */
export function withReminder(identity: Identity, call: ToolCall, reply: Reply | undefined): Reply {
  const banner = [modelNotice(identity, call), reply?.banner].filter(Boolean).join('\n') || undefined;
  const context = reminder(identity, reply);
  // After the answer has gone out: the hook server's caller need not wait for the disk.
  setImmediate(writeMemo, identity.project, call.agent ?? call.session, identity.memo);
  return { context, ...reply, banner };
}

function modelNotice(identity: Identity, { model }: ToolCall): string | undefined {
  if (!model || !isModelUnseen(identity)) return undefined;
  identity.memo.modelSeen = true;
  const wanted = identity.guardState.model;
  return wanted && !model.includes(wanted)
    ? `[MISSION] This session runs ${model}, but models.orchestrator is ${wanted}. Switch with /model ${wanted}.`
    : undefined;
}

function reminder({ caller, guardState, memo }: Identity, reply: Reply | undefined): string | undefined {
  const line =
    caller.kind === 'holder' ? caller.holder.reminder : caller.kind === 'orchestrator' ? guardState.next : '';
  memo.told ??= line;
  memo.calls += 1;
  // A call that is itself the next step needs no reminder of it.
  if (reply?.input || reply?.permission || !line || (memo.told === line && memo.calls <= REMIND_AFTER_CALLS))
    return undefined;
  memo.told = line;
  memo.calls = 0;
  return line;
}
