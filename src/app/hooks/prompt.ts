import { QUIET_NOTICE } from '../../engine/host/notifications.ts';
import { engineDispatches } from '../../engine/mission/schedule/by-engine.ts';
import { hasQuestion } from '../../engine/mission/state/conversation.ts';
import { ownerOf } from '../../engine/mission/state/lifecycle.ts';
import { lines } from '../../engine/wording.ts';
import { mark } from '../../io/host/markers.ts';
import { answerText } from '../../views/next-line.ts';
import { advance } from '../mission/advance.ts';
import { takeBanners } from '../mission/banners.ts';
import { hearPerson } from '../mission/hear-person.ts';
import { update } from '../mission/transact.ts';
import { portsOf } from '../real-ports.ts';
import type { Reply } from '../reply.ts';
import { identify } from '../session/identity.ts';
import { tell, tellWithAccount } from '../session/tell.ts';
import { peek } from '../store/open.ts';
import type { HookCall } from './hook-call.ts';
import { noticesOf, onNotices } from './notifications.ts';
import { catchUp } from './transcript.ts';
import { liftIfToldToGoOn } from './usage-limit.ts';

const OUR_COMMAND = /^\s*\/(?:mission:)?(?:enter-mission|mission-status|mission-config|exit-mission)(?:\s|$)/;
const ENDED = '[MISSION] The person stopped the mission. Do not go on with its work unless they ask.';

export async function onPrompt(call: HookCall, prompt: string, source = 'user'): Promise<Reply | undefined> {
  if (OUR_COMMAND.test(prompt) || prompt === QUIET_NOTICE) return undefined;
  const identity = await identify(call);
  if (!identity) return undefined;
  const { project, caller, guardState, released } = identity;
  const notices = noticesOf(call, prompt, source);
  if (caller.kind === 'stranger') {
    if (!notices) mark(project, call.session, true);
    const runs = notices ? ((await peek(project)).mission?.agents.runs ?? []) : [];
    const concernsMission = notices ? runs.some((run) => notices.some(({ agent }) => agent === run.agent)) : !released;
    return concernsMission ? { context: ENDED } : undefined;
  }
  if (caller.kind !== 'orchestrator') return undefined;
  if (guardState.damage) return { context: `[MISSION] ${guardState.damage}` };
  if (notices) return onNotices(project, notices, call, prompt);
  await catchUp(project, call);
  // Another slash command is the person's doing, but no answer to anything.
  if (/^\s*\/[\w:-]+(?:\s|$)/.test(prompt))
    return { context: tell(project, await update(portsOf(project), () => [{ type: 'spoke' }])) };

  const ports = portsOf(project);
  const before = (await peek(project)).mission?.conversation;
  const { m, answered } = await hearPerson(ports, prompt, 'conversation');
  const news = answered
    ? `The person’s answer is recorded.${answered.kind === 'model' ? ' If it settles nothing, or they want a pause, end with NEEDS HUMAN again.' : ''}`
    : hasQuestion(m)
      ? 'The person’s message approves nothing, so the question stays open. Reply to it first.'
      : m.conversation.spoke
        ? `The person’s message comes first${engineDispatches(m) ? '.' : '; if they want a pause, just end your turn.'}`
        : undefined;
  const fromTerminal = before?.unheard ? before.answers.filter(({ open }) => open).slice(-1) : [];
  return {
    context: lines(
      fromTerminal.map((answer) => `[MISSION] ${answerText(answer, 4000)}`),
      await tellWithAccount(project, await advance(ports, await liftIfToldToGoOn(project, m)), news),
    ),
    banner: takeBanners(ports.notes, [ownerOf(m)]),
  };
}
