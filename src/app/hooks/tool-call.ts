import { mayHoldInlineTests } from '../../engine/ecosystems/inline-tests.ts';
import { judgeRead, judgeWrite } from '../../engine/guard/paths.ts';
import { toolPaths } from '../../engine/guard/tools.ts';
import { strictest, type Verdict } from '../../engine/guard/verdict.ts';
import { roleOfType } from '../../engine/host/agent-type.ts';
import { actorOfCaller } from '../../engine/host/caller.ts';
import { denial, guardText, type Reply } from '../reply.ts';
import { guardContextOf } from '../session/guard-context.ts';
import { type Identity, identify, identifyAsRecorded, isUnbound } from '../session/identity.ts';
import { afterFormatter, beforeFormatter, ranFormatter } from './formatter-call.ts';
import type { ToolCall } from './hook-call.ts';
import { isModelUnseen, withReminder } from './reminder.ts';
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
type SlowPart = () => Promise<Reply | undefined>;

/** The Stop button ends agents through TaskStop, after the mission has stopped. */
const isFree = ({ caller, released }: Identity, { tool }: ToolCall): boolean =>
  caller.kind === 'stranger' && (released || tool === 'TaskStop');
const isStopped = ({ caller }: Identity): boolean => caller.kind === 'stranger' || caller.kind === 'orphan';

/** Judges any tool call. This runs on every one, so all that is seldom needed is loaded only then. */
export async function onToolCall(call: ToolCall): Promise<Reply | undefined> {
  const identity = await identify(call);
  if (!identity || isFree(identity, call)) return undefined;
  if (isStopped(identity)) return { ...denial('stopped', STOPPED), halt: '[MISSION] Stopped.' };
  if (ranFormatter(identity) && !identity.guardState.damage) await afterFormatter(identity, call);
  const judged = await judge(identity, call);
  return withReminder(identity, call, typeof judged === 'function' ? await judged() : judged);
}

/**
 * `onToolCall` for a caller that knows neither the model nor the permission mode, and can show no banner and halt no one.
 * A call that needs any of those is declined before it is counted.
 */
export async function onRoutineCall(call: ToolCall): Promise<Reply | undefined | 'declined'> {
  const identity = await identifyAsRecorded(call);
  if (!identity || isFree(identity, call)) return undefined;
  if (isStopped(identity) || isUnbound(identity) || isModelUnseen(identity) || ranFormatter(identity))
    return 'declined';
  const judged = await judge(identity, call);
  return typeof judged === 'function' ? 'declined' : withReminder(identity, call, judged);
}

async function judge(identity: Identity, call: ToolCall): Promise<Reply | SlowPart | undefined> {
  const { project, guardState, caller } = identity;
  const { tool, input, cwd } = call;
  if (Object.hasOwn(BARRED, tool)) return denial('out-of-reach', BARRED[tool] ?? '');
  if (tool === 'SendMessage') return async () => (await import('./dispatch-call.ts')).onMessage(project, call);
  if (tool === 'Agent' || tool === 'Task') {
    const role = roleOfType(String(input.subagent_type));
    if (!role) return undefined;
    if (caller.kind !== 'orchestrator')
      return denial(
        'nested-dispatch',
        'Only the orchestrator dispatches mission agents. Do your own part, and say in your reply what else is needed.',
      );
    return guardState.damage
      ? denial('damaged', guardState.damage)
      : async () => (await import('./dispatch-call.ts')).onDispatch(project, call, role);
  }
  const guardContext = guardContextOf(project, guardState);
  const actor = actorOfCaller(caller);
  const { writes, reads } = toolPaths(tool, input);
  if (guardState.damage && writes.length) return denial('damaged', guardState.damage);
  const isSharedEdit = (tool === 'Write' || tool === 'Edit') && writes.some(mayHoldInlineTests);
  const verdicts = [
    ...(isSharedEdit
      ? [await (await import('./shared-edit.ts')).judgeSharedCall(identity, call, guardContext)]
      : writes.map((path) => judgeWrite(actor, path, cwd, guardContext))),
    ...reads.map((path) => judgeRead(path, cwd, guardContext)),
  ];
  const command = SHELL_TOOLS.includes(tool) && typeof input.command === 'string' ? input.command : undefined;
  const ofCommand = command === undefined ? undefined : await judgeShellCall(identity, call, command, guardContext);
  const verdict = strictest([...verdicts, ...(ofCommand ? [ofCommand] : [])]);
  if (verdict.decision === 'deny')
    return guardState.damage && verdict.rule.endsWith('-writes')
      ? denial('damaged', guardState.damage)
      : replyTo(verdict);
  const overSecret = guardSecrets(call);
  if (overSecret) return overSecret;
  if (verdicts.some(({ rule }) => rule === 'plan'))
    return async () => (await import('./plan-write.ts')).onPlanWrite(project, call);
  // Jev is sent a command less the text that it writes, which can be told apart only in Bash.
  const isScreened = tool !== 'PowerShell' && guardState.preTool;
  const formatting = ofCommand?.formatting;
  const reply = replyTo(verdict) ?? ifApprovedCheck(identity, call);
  if (command === undefined || guardState.damage || !(isScreened || formatting)) return reply;
  return async () => {
    const risk = isScreened ? await (await import('./screen.ts')).screenShellCall(project, command) : undefined;
    if (formatting && risk?.permission?.decision !== 'deny') await beforeFormatter(identity, call, formatting);
    return risk?.permission ? risk : reply ? { ...risk, ...reply } : risk;
  };
}

/** The engine runs these very commands with no prompt, but only in the project's folder. */
function ifApprovedCheck({ caller, project }: Identity, { tool, input, cwd }: ToolCall): Reply | undefined {
  const isApproved = caller.kind === 'holder' && caller.holder.approved.includes(String(input.command).trim());
  return isApproved && tool === 'Bash' && cwd === project.root && !input.dangerouslyDisableSandbox
    ? { permission: { decision: 'allow', reason: 'The person approved this check.' } }
    : undefined;
}

/** Any other allowed call gets no answer, since `allow` would skip the person's own permission prompt. */
const replyTo = (verdict: Verdict): Reply | undefined =>
  verdict.decision === 'allow'
    ? undefined
    : { permission: { decision: verdict.decision, reason: guardText(verdict.rule, verdict.reason) } };
