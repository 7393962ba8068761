import { judgeRead, judgeWrite } from '../engine/guard/paths.ts';
import { toolPaths } from '../engine/guard/tools.ts';
import { strictest, type Verdict } from '../engine/guard/verdict.ts';
import { roleOfType } from '../engine/mission/agent-type.ts';
import { actorOfCaller } from '../engine/mission/caller.ts';
import type { ToolCall } from './hook-call.ts';
import { writeMemo } from './memo.ts';
import { placeOf } from './place.ts';
import { denial, guardText, type Reply } from './reply.ts';
import { type Seat, seatOf } from './seat.ts';

const REMIND_AFTER_CALLS = 10;
const STOPPED = 'The person stopped this mission, or moved it to another session. Do no more work on it.';

/** Tools that would take work where no lease, audit or gate follows it, or put words in the person's mouth. */
const BARRED: Record<string, string> = {
  EnterWorktree: 'A mission works in the project’s own folder. Stay there.',
  CronCreate: 'A scheduled prompt would pass for the person’s words. End your turn; the mission wakes you.',
  ScheduleWakeup: 'A scheduled prompt would pass for the person’s words. End your turn; the mission wakes you.',
};

/** Judges any tool call. This runs on every one, so all that is seldom needed is loaded only then. */
export async function onToolCall(call: ToolCall): Promise<Reply | undefined> {
  const seat = await seatOf(call);
  if (!seat || (seat.caller.kind === 'stranger' && seat.released)) return undefined;
  if (seat.caller.kind === 'stranger' || seat.caller.kind === 'orphan')
    return { ...denial('stopped', STOPPED), halt: '[MISSION] Stopped.' };
  const reply = await judge(seat, call);
  const reminder = remind(seat, call, reply);
  writeMemo(seat.site, call.agent ?? call.session, seat.memo);
  const banner = [reminder.banner, reply?.banner].filter(Boolean).join('\n') || undefined;
  return { ...reminder, ...reply, banner };
}

async function judge(seat: Seat, call: ToolCall): Promise<Reply | undefined> {
  const { site, watch, caller } = seat;
  const { tool, input, cwd } = call;
  if (Object.hasOwn(BARRED, tool)) return denial('out-of-reach', BARRED[tool] ?? '');
  if (tool === 'SendMessage') return (await import('./dispatch-call.ts')).onMessage(site, call);
  if (tool === 'Agent' || tool === 'Task') {
    const role = roleOfType(String(input.subagent_type));
    if (!role) return undefined;
    if (caller.kind !== 'orchestrator')
      return denial(
        'nested-dispatch',
        'Only the orchestrator dispatches mission agents. Do your own part, and say in your reply what else is needed.',
      );
    return watch.damage
      ? denial('damaged', watch.damage)
      : (await import('./dispatch-call.ts')).onDispatch(site, call, role);
  }
  const place = placeOf(site, watch);
  const actor = actorOfCaller(caller);
  const { writes, reads } = toolPaths(tool, input);
  if (watch.damage && writes.length) return denial('damaged', watch.damage);
  const verdicts = [
    ...writes.map((path) => judgeWrite(actor, path, cwd, place)),
    ...reads.map((path) => judgeRead(path, cwd, place)),
  ];
  const command =
    (tool === 'Bash' || tool === 'Monitor') && typeof input.command === 'string' ? input.command : undefined;
  if (command !== undefined)
    verdicts.push((await import('../engine/guard/command.ts')).judgeCommand(actor, command, cwd, place));
  const verdict = strictest(verdicts);
  if (verdict.decision === 'deny')
    return watch.damage && verdict.rule === 'role' ? denial('damaged', watch.damage) : replyTo(verdict);
  if (verdicts.some(({ rule }) => rule === 'plan')) return (await import('./propose.ts')).onPlanWrite(site, call);
  const risk =
    command !== undefined && watch.preTool && !watch.damage
      ? await (await import('./screen.ts')).screenCommand(site, command)
      : undefined;
  return risk?.permission ? risk : (replyTo(verdict) ?? risk);
}

/** An allowed call gets no answer, since `allow` would skip the person's own permission prompt. */
const replyTo = (verdict: Verdict): Reply | undefined =>
  verdict.decision === 'allow'
    ? undefined
    : { permission: { decision: verdict.decision, reason: guardText(verdict.rule, verdict.reason) } };

function remind({ caller, watch, memo }: Seat, call: ToolCall, reply: Reply | undefined): Reply {
  const reminder: Reply = {};
  if (caller.kind === 'orchestrator' && call.model && !memo.modelSeen) {
    memo.modelSeen = true;
    if (watch.model && !call.model.includes(watch.model))
      reminder.banner = `[MISSION] This session runs ${call.model}, but models.orchestrator is ${watch.model}. Switch with /model ${watch.model}.`;
  }
  const line = caller.kind === 'holder' ? caller.holder.reminder : caller.kind === 'orchestrator' ? watch.next : '';
  memo.told ??= line;
  memo.calls += 1;
  // A call that is itself the next step needs no reminder of it.
  if (reply?.input || reply?.permission || !line || (memo.told === line && memo.calls <= REMIND_AFTER_CALLS))
    return reminder;
  Object.assign(memo, { told: line, calls: 0 });
  return { ...reminder, context: line };
}
