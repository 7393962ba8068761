import { judgeRead, judgeWrite } from '../engine/guard/paths.ts';
import { toolPaths } from '../engine/guard/tools.ts';
import { strictest, type Verdict } from '../engine/guard/verdict.ts';
import { roleOfType } from '../engine/mission/agent-type.ts';
import { actorOfCaller } from '../engine/mission/caller.ts';
import type { ToolCall } from './hook-call.ts';
import { placeOf } from './place.ts';
import { isModelUnseen, withReminder } from './reminder.ts';
import { denial, guardText, type Reply } from './reply.ts';
import { isUnbound, type Seat, seatAsRecorded, seatOf } from './seat.ts';
import { judgeShellCall } from './shell-call.ts';
import { guardSecrets } from './withhold.ts';

const STOPPED = 'The person stopped this mission, or moved it to another session. Do no more work on it.';

/** Tools that would take work where no lease, audit or gate follows it, or put words in the person's mouth. */
const BARRED: Record<string, string> = {
  EnterWorktree: 'A mission works in the project’s own folder. Stay there.',
  CronCreate: 'A scheduled prompt would pass for the person’s words. End your turn; the mission wakes you.',
  ScheduleWakeup: 'A scheduled prompt would pass for the person’s words. End your turn; the mission wakes you.',
};

const SHELL_TOOLS = ['Bash', 'Monitor', 'PowerShell'];

/** The rest of a judgment that may write the journal, run checks or ask Jev. */
type Errand = () => Promise<Reply | undefined>;

/** The Stop button ends agents through TaskStop, after the mission has stopped. */
const isFree = ({ caller, released }: Seat, { tool }: ToolCall): boolean =>
  caller.kind === 'stranger' && (released || tool === 'TaskStop');
const isStopped = ({ caller }: Seat): boolean => caller.kind === 'stranger' || caller.kind === 'orphan';

/** Judges any tool call. This runs on every one, so all that is seldom needed is loaded only then. */
export async function onToolCall(call: ToolCall): Promise<Reply | undefined> {
  const seat = await seatOf(call);
  if (!seat || isFree(seat, call)) return undefined;
  if (isStopped(seat)) return { ...denial('stopped', STOPPED), halt: '[MISSION] Stopped.' };
  const ruling = await judge(seat, call);
  return withReminder(seat, call, typeof ruling === 'function' ? await ruling() : ruling);
}

/**
 * `onToolCall` for a caller that knows neither the model nor the permission mode, and can show no banner and halt no one.
 * A call that needs any of those is declined before it is counted.
 */
export async function onRoutineCall(call: ToolCall): Promise<Reply | undefined | 'declined'> {
  const seat = await seatAsRecorded(call);
  if (!seat || isFree(seat, call)) return undefined;
  if (isStopped(seat) || isUnbound(seat) || isModelUnseen(seat)) return 'declined';
  const ruling = await judge(seat, call);
  return typeof ruling === 'function' ? 'declined' : withReminder(seat, call, ruling);
}

async function judge(seat: Seat, call: ToolCall): Promise<Reply | Errand | undefined> {
  const { site, watch, caller } = seat;
  const { tool, input, cwd } = call;
  if (Object.hasOwn(BARRED, tool)) return denial('out-of-reach', BARRED[tool] ?? '');
  if (tool === 'SendMessage') return async () => (await import('./dispatch-call.ts')).onMessage(site, call);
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
      : async () => (await import('./dispatch-call.ts')).onDispatch(site, call, role);
  }
  const place = placeOf(site, watch);
  const actor = actorOfCaller(caller);
  const { writes, reads } = toolPaths(tool, input);
  if (watch.damage && writes.length) return denial('damaged', watch.damage);
  const verdicts = [
    ...writes.map((path) => judgeWrite(actor, path, cwd, place)),
    ...reads.map((path) => judgeRead(path, cwd, place)),
  ];
  const command = SHELL_TOOLS.includes(tool) && typeof input.command === 'string' ? input.command : undefined;
  if (command !== undefined) verdicts.push(await judgeShellCall(seat, call, command, place));
  const verdict = strictest(verdicts);
  if (verdict.decision === 'deny')
    return watch.damage && verdict.rule.endsWith('-writes') ? denial('damaged', watch.damage) : replyTo(verdict);
  const overSecret = guardSecrets(call);
  if (overSecret) return overSecret;
  if (verdicts.some(({ rule }) => rule === 'plan'))
    return async () => (await import('./propose.ts')).onPlanWrite(site, call);
  // Jev is sent a command less the text that it writes, which can be told apart only in Bash.
  if (command === undefined || tool === 'PowerShell' || !watch.preTool || watch.damage) return replyTo(verdict);
  return async () => {
    const risk = await (await import('./screen.ts')).screenCommand(site, command);
    return risk?.permission ? risk : (replyTo(verdict) ?? risk);
  };
}

/** An allowed call gets no answer, since `allow` would skip the person's own permission prompt. */
const replyTo = (verdict: Verdict): Reply | undefined =>
  verdict.decision === 'allow'
    ? undefined
    : { permission: { decision: verdict.decision, reason: guardText(verdict.rule, verdict.reason) } };
