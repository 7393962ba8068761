import type { ToolCall } from './hook-call.ts';
import { writeMemo } from './memo.ts';
import type { Reply } from './reply.ts';
import type { Seat } from './seat.ts';

const REMIND_AFTER_CALLS = 10;

export const isModelUnseen = ({ caller, memo }: Seat): boolean => caller.kind === 'orchestrator' && !memo.modelSeen;

/** Counts a judged call, and adds what its caller is due to hear. */
export function withReminder(seat: Seat, call: ToolCall, reply: Reply | undefined): Reply {
  const banner = [modelNotice(seat, call), reply?.banner].filter(Boolean).join('\n') || undefined;
  const context = reminder(seat, reply);
  // After the answer has gone out: a held child's caller need not wait for the disk.
  setImmediate(writeMemo, seat.site, call.agent ?? call.session, seat.memo);
  return { context, ...reply, banner };
}

function modelNotice(seat: Seat, { model }: ToolCall): string | undefined {
  if (!model || !isModelUnseen(seat)) return undefined;
  seat.memo.modelSeen = true;
  const wanted = seat.watch.model;
  return wanted && !model.includes(wanted)
    ? `[MISSION] This session runs ${model}, but models.orchestrator is ${wanted}. Switch with /model ${wanted}.`
    : undefined;
}

function reminder({ caller, watch, memo }: Seat, reply: Reply | undefined): string | undefined {
  const line = caller.kind === 'holder' ? caller.holder.reminder : caller.kind === 'orchestrator' ? watch.next : '';
  memo.told ??= line;
  memo.calls += 1;
  // A call that is itself the next step needs no reminder of it.
  if (reply?.input || reply?.permission || !line || (memo.told === line && memo.calls <= REMIND_AFTER_CALLS))
    return undefined;
  Object.assign(memo, { told: line, calls: 0 });
  return line;
}
